import type { MessagePort } from 'node:worker_threads'
import { toFailure } from '#core/lib/errors/failure.ts'
import { HoldfastError, type Result } from '#shared/api/result.ts'
import { openVault } from '../vault/vault.ts'
import type { Catalogue, FromWorker, Job, JobKind, ToWorker, WorkOrder } from './job.ts'

const PROGRESS_INTERVAL_MS = 80
const UPLOAD_PATIENCE_MS = 60_000

type Post = (message: FromWorker) => void

/** The worker's side of a job: does one order on its own connection, and answers. */
export async function serve(
  catalogue: Catalogue,
  port: MessagePort,
  id: string,
  order: WorkOrder,
): Promise<void> {
  const post: Post = (message) => port.postMessage(message)
  const cancelling = new AbortController()
  port.on('message', (message: ToWorker) => message.type === 'cancel' && cancelling.abort())
  const { signal } = cancelling
  const result = await perform(catalogue.jobs.get(order.name) as JobKind, order, {
    recordKinds: catalogue.recordKinds,
    ...reporters(order.cancelled, (progress) => post({ type: 'progress', progress })),
    signal,
    readUpload: uploadReader(port, id, signal, post),
  })
  post({ type: 'done', result })
  port.close()
}

async function perform(
  kind: JobKind,
  order: WorkOrder,
  channels: Omit<Job, 'vault' | 'clock'>,
): Promise<Result<unknown>> {
  const clock = (): Date => new Date(Date.now() + order.clockOffsetMs)
  try {
    const work = await kind.load()
    const vault = openVault(order.folder, Buffer.from(order.key), clock)
    try {
      return { ok: true, value: await work({ ...channels, vault, clock }, order.input as never) }
    } finally {
      vault.db.close()
      vault.key.fill(0)
      order.key.fill(0)
    }
  } catch (error) {
    return { ok: false, error: toFailure(error) }
  }
}

function cancelled(): HoldfastError {
  return new HoldfastError('cancelled', 'Cancelled.')
}

export function reporters(isCancelled: Int32Array, post: Job['report']): Pick<Job, 'progress' | 'report'> {
  let lastPosted = Number.NEGATIVE_INFINITY
  const report: Job['report'] = (progress) => {
    if (performance.now() - lastPosted < PROGRESS_INTERVAL_MS) return
    lastPosted = performance.now()
    post(progress)
  }
  return {
    report,
    progress(progress) {
      if (Atomics.load(isCancelled, 0)) throw cancelled()
      report(progress)
    },
  }
}

function uploadReader(port: MessagePort, id: string, signal: AbortSignal, post: Post): Job['readUpload'] {
  const waiting = new Map<string, PromiseWithResolvers<Buffer>>()
  let requests = 0
  signal.addEventListener('abort', () => {
    for (const answer of waiting.values()) answer.reject(cancelled())
  })
  port.on('message', (message: ToWorker) => {
    if (message.type !== 'upload') return
    if (message.bytes) waiting.get(message.request)?.resolve(Buffer.from(message.bytes))
    else
      waiting
        .get(message.request)
        ?.reject(new HoldfastError('bad-input', 'The browser could not read the file.'))
  })
  return async (file, offset, length) => {
    if (signal.aborted) throw cancelled()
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
