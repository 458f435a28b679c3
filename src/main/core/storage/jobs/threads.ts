import { MessageChannel, type MessagePort, SHARE_ENV, Worker } from 'node:worker_threads'
import type { FromWorker, WorkOrder } from './job.ts'

export interface ThreadOrder {
  id: string
  order: WorkOrder
  port: MessagePort
}

export interface Threads {
  /** The port closes once the job has let go of the vault, or its thread has died. */
  start(id: string, order: WorkOrder, onCrash: (error: Error) => void): MessagePort
  /** Ends the thread that is waiting for work, and with it whatever it remembers of the vault. */
  dismiss(): Promise<void>
}

// Starting a thread costs more than most jobs, which tend to come in bursts. An idle one holds its last job's memory.
const IDLE_MS = 10_000
// Left to itself, V8 lets an import's short-lived garbage take a hundred megabytes more, and is no faster for it.
const resourceLimits = { maxYoungGenerationSizeMb: 24 }

export function createThreads(workerPath: string): Threads {
  let idle: { worker: Worker; timer: NodeJS.Timeout } | undefined

  function takeIdle(): Worker | undefined {
    const { worker, timer } = idle ?? {}
    clearTimeout(timer)
    idle = undefined
    // A thread that has ended has no id.
    return worker?.threadId === -1 ? undefined : worker
  }

  async function dismiss(): Promise<void> {
    await takeIdle()?.terminate()
  }

  return {
    dismiss,
    start(id, order, onCrash) {
      const worker =
        takeIdle() ?? new Worker(workerPath, { env: SHARE_ENV, resourceLimits }).on('error', () => {})
      const { port1, port2 } = new MessageChannel()
      worker.ref()
      worker.once('error', onCrash).postMessage({ id, order, port: port2 } satisfies ThreadOrder, [port2])
      let answered = false
      port1.on('message', ({ type }: FromWorker) => {
        answered ||= type === 'done'
      })
      return port1.on('close', () => {
        worker.off('error', onCrash).unref()
        // A dying thread closes its port before it is known to have ended, and must not get the next job.
        if (!answered) return void worker.terminate()
        void dismiss()
        idle = { worker, timer: setTimeout(dismiss, IDLE_MS).unref() }
      })
    },
  }
}
