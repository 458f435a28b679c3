import { syncBuiltinESMExports } from 'node:module'
import threads from 'node:worker_threads'

// Each vault that a test opens would start a thread and load the core into it again, which costs more than most tests.
// So a thread that its core has dismissed waits here for the next.

const MOST_WAITING = 2
const { Worker } = threads
const waiting = []

function reusedWorker(path, options) {
  const index = waiting.findIndex((each) => each.path === path && each.threadId !== -1)
  if (index >= 0) return waiting.splice(index, 1)[0].removeAllListeners('error')
  const worker = new Worker(path, options)
  // A test's own worker is there to die, and a dying thread must not be handed on.
  if (!String(path).includes('out/main')) return worker
  return Object.assign(worker, {
    path,
    async terminate() {
      waiting.push(worker)
      if (waiting.length > MOST_WAITING) await Worker.prototype.terminate.call(waiting.shift())
    },
  })
}

if (Worker.name !== reusedWorker.name) {
  threads.Worker = reusedWorker
  syncBuiltinESMExports()
}
