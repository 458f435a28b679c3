import { syncBuiltinESMExports } from 'node:module'
import threads from 'node:worker_threads'

// Each vault that a test opens would start a thread and load the core into it again, which costs more than most tests.
// So a thread that its core has dismissed waits here for the next. Files that need threads to end are run in isolation.

const MOST_WAITING = 2
const { Worker } = threads
const waiting = []

class ReusedWorker extends Worker {
  constructor(path, options) {
    const index = waiting.findIndex((each) => each.path === path && each.threadId !== -1)
    // biome-ignore lint/correctness/noConstructorReturn: the core makes its threads with `new`
    if (index >= 0) return waiting.splice(index, 1)[0].removeAllListeners('error')
    super(path, options)
    this.path = path
  }

  terminate() {
    if (this.threadId === -1 || waiting.length >= MOST_WAITING) return super.terminate()
    waiting.push(this)
    return Promise.resolve(0)
  }
}

if (Worker.name !== ReusedWorker.name) {
  threads.Worker = ReusedWorker
  syncBuiltinESMExports()
}
