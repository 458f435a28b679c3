import type { MessagePort } from 'node:worker_threads'
import { HoldfastError, type Result } from '#shared/result.ts'
import { toFailure } from '../failure.ts'
import { openVault } from '../vault/vault.ts'
import { catalogue, type JobName } from './catalogue.ts'
import type { FromWorker, Job, Reporter, ToWorker, WorkOrder } from './job.ts'

const PROGRESS_INTERVAL_MS = 80
const UPLOAD_PATIENCE_MS = 60_000

/** The worker's side of a job: does one order on its own connection, answers, and ends. */
export async function serve(port: MessagePort, id: string, order: WorkOrder): Promise<void> {
  const post = (message: FromWorker): void => port.postMessage(message)
  post({ type: 'done', result: await perform(order, reporter(order, post), uploadReader(port, id, post)) })
  port.close()
}

async function perform(
  order: WorkOrder,
  { progress }: Reporter,
  readUpload: Job['readUpload'],
): Promise<Result<unknown>> {
  const clock = (): Date => new Date(Date.now() + order.clockOffsetMs)
  try {
    const vault = openVault(order.folder, Buffer.from(order.key), clock)
    try {
      const work = catalogue[order.name as JobName]
      return { ok: true, value: await work({ vault, clock, progress, readUpload }, order.input as never) }
    } finally {
      vault.db.close()
      vault.key.fill(0)
    }
  } catch (error) {
    return { ok: false, error: toFailure(error) }
  }
}

function cancelled(): HoldfastError {
  return new HoldfastError('cancelled', 'Cancelled.')
}

function reporter(order: WorkOrder, post: (message: FromWorker) => void): Reporter {
  let lastPosted = Number.NEGATIVE_INFINITY
  return {
    progress(progress) {
      if (Atomics.load(order.cancelled, 0)) throw cancelled()
      if (performance.now() - lastPosted < PROGRESS_INTERVAL_MS) return
      lastPosted = performance.now()
      post({ type: 'progress', progress })
    },
  }
}

function uploadReader(port: MessagePort, id: string, post: (message: FromWorker) => void): Job['readUpload'] {
  const waiting = new Map<string, PromiseWithResolvers<Buffer>>()
  let requests = 0
  let stopped = false
  port.on('message', (message: ToWorker) => {
    if (message.type === 'cancel') {
      stopped = true
      for (const answer of waiting.values()) answer.reject(cancelled())
    } else if (message.bytes) waiting.get(message.request)?.resolve(Buffer.from(message.bytes))
    else
      waiting
        .get(message.request)
        ?.reject(new HoldfastError('bad-input', 'The browser could not read the file.'))
  })
  return async (file, offset, length) => {
    if (stopped) throw cancelled()
    const request = `${id}:${requests++}`
    const answer = Promise.withResolvers<Buffer>()
    // A closed page never answers, and must not hold the import lock for ever.
    const timer = setTimeout(() => answer.reject(cancelled()), UPLOAD_PATIENCE_MS)
    waiting.set(request, answer)
    post({ type: 'upload', request, file, offset, length })
    try {
      return await answer.promise
    } finally {
      clearTimeout(timer)
      waiting.delete(request)
    }
  }
}
