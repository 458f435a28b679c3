import { randomUUID } from 'node:crypto'
import { MessageChannel, type MessagePort } from 'node:worker_threads'
import type { CoreEvent, Reporter } from '#shared/api/events.ts'
import { type Result, unwrap } from '#shared/api/result.ts'
import type { Vault } from '../database/database.ts'
import type { Catalogue, FromWorker, JobKind, ToWorker, WorkOrder } from './job.ts'
import { reporters, serve } from './serve.ts'
import { createThreads, type Threads } from './threads.ts'

export interface Jobs {
  run<Input, Output>(
    vault: Pick<Vault, 'folder' | 'key'>,
    kind: JobKind<Input, Output>,
    input: Input,
    id?: string,
  ): Promise<Output>
  /** The name under which a feature registered it. */
  nameOf(kind: JobKind): string
  /** Gives progress and cancel to work that has no vault yet, and that awaits instead of computing. */
  attend<T>(id: string | undefined, work: (reporter: Reporter) => Promise<T>): Promise<T>
  cancel(id: string): void
  /** Resolves once each worker that it cancels has let go of the vault. */
  cancelAll(which?: Which): Promise<void>
  busy(which?: Which): boolean
  supplyUpload(request: string, bytes: Uint8Array | null): void
}

type Which = 'all' | 'attended'

interface Running {
  id: string
  unattended: boolean
  send(message: ToWorker): void
  cancel(): void
  ended: Promise<Result<unknown>>
}

interface WorkerPorts {
  workerPath: string
  clock(): Date
  window?: object
}

export function createJobs(catalogue: Catalogue, ports: WorkerPorts, emit: (event: CoreEvent) => void): Jobs {
  const running = new Set<Running>()
  const threads = createThreads(ports.workerPath)
  const among = (which: Which): Running[] => [...running].filter((job) => which === 'all' || !job.unattended)

  function nameOf(kind: JobKind): string {
    for (const [name, registered] of catalogue.jobs) if (registered === kind) return name
    throw new Error('A job was started that no feature lists')
  }

  function startHere(id: string, order: WorkOrder): MessagePort {
    const { port1, port2 } = new MessageChannel()
    void serve(catalogue, port2, id, order)
    return port1
  }

  return {
    nameOf,
    async run<Input, Output>(
      vault: Pick<Vault, 'folder' | 'key'>,
      kind: JobKind<Input, Output>,
      input: Input,
      id: string = randomUUID(),
    ) {
      const order: WorkOrder = {
        name: nameOf(kind),
        input,
        folder: vault.folder,
        key: new Uint8Array(vault.key),
        clockOffsetMs: ports.clock().getTime() - Date.now(),
        cancelled: new Int32Array(new SharedArrayBuffer(4)),
      }
      // A run mostly waits, and on the command line no window needs the event loop, so it saves starting a thread.
      const inPlace = kind.unattended && !ports.window
      const job = {
        ...start(inPlace ? startHere : threads.start, id, order, emit),
        unattended: kind.unattended,
      }
      running.add(job)
      const result = await job.ended
      running.delete(job)
      return unwrap(result) as Output
    },
    attend(id = randomUUID(), work) {
      const cancelled = new Int32Array(1)
      const done = work(
        reporters(cancelled, (progress) => emit({ type: 'job.progress', job: id, ...progress })),
      )
      const ended = Promise.allSettled([done]).then(() => {
        running.delete(job)
        return { ok: true as const, value: null }
      })
      const job: Running = { id, unattended: false, send() {}, cancel: () => void cancelled.fill(1), ended }
      running.add(job)
      return done
    },
    cancel(id) {
      for (const job of running) if (job.id === id) job.cancel()
    },
    async cancelAll(which = 'all') {
      const ending = among(which)
      for (const job of ending) job.cancel()
      await Promise.all(ending.map((job) => job.ended))
      await threads.dismiss()
    },
    busy: (which = 'all') => among(which).length > 0,
    supplyUpload(request, bytes) {
      for (const job of running)
        if (request.startsWith(`${job.id}:`)) job.send({ type: 'upload', request, bytes })
    },
  }
}

function start(
  open: Threads['start'],
  id: string,
  order: WorkOrder,
  emit: (event: CoreEvent) => void,
): Omit<Running, 'unattended'> {
  let result = crashed('it ended without an answer')
  const port = open(id, order, (error) => {
    result = crashed(error.message)
  })
  const send = (message: ToWorker): void => port.postMessage(message)
  port.on('message', (message: FromWorker) => {
    if (message.type === 'done') result = message.result
    else if (message.type === 'progress') emit({ type: 'job.progress', job: id, ...message.progress })
    else emit({ ...message, type: 'upload.wanted', job: id })
  })
  return {
    id,
    send,
    cancel() {
      Atomics.store(order.cancelled, 0, 1)
      send({ type: 'cancel' })
    },
    ended: new Promise((resolve) => port.on('close', () => resolve(result))),
  }
}

function crashed(cause: string): Result<unknown> {
  return {
    ok: false,
    error: { code: 'bug', message: `A background job stopped: ${cause}. What was saved is intact.` },
  }
}
