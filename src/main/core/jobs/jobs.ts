import { randomUUID } from 'node:crypto'
import type { EventEmitter } from 'node:events'
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads'
import type { CoreEvent } from '#shared/events.ts'
import { type Result, unwrap } from '#shared/result.ts'
import type { Vault } from '../vault/vault.ts'
import type { JobInput, JobName, JobOutput } from './catalogue.ts'
import type { FromWorker, ToWorker, WorkOrder } from './job.ts'
import { serve } from './serve.ts'

export interface Jobs {
  run<Name extends JobName>(
    vault: Vault,
    name: Name,
    input: JobInput<Name>,
    id?: string,
  ): Promise<JobOutput<Name>>
  cancel(id: string): void
  /** Resolves once each worker that it cancels has let go of the vault. */
  cancelAll(except?: JobName): Promise<void>
  busy(except?: JobName): boolean
  supplyUpload(request: string, bytes: Uint8Array | null): void
}

interface Running {
  id: string
  name: string
  send(message: ToWorker): void
  cancel(): void
  ended: Promise<Result<unknown>>
}

interface WorkerPorts {
  workerPath: string
  clock(): Date
  window?: object
}

export function createJobs(ports: WorkerPorts, emit: (event: CoreEvent) => void): Jobs {
  const running = new Set<Running>()
  return {
    async run<Name extends JobName>(
      vault: Vault,
      name: Name,
      input: JobInput<Name>,
      id: string = randomUUID(),
    ) {
      const order: WorkOrder = {
        name,
        input,
        folder: vault.folder,
        key: new Uint8Array(vault.key),
        clockOffsetMs: ports.clock().getTime() - Date.now(),
        cancelled: new Int32Array(new SharedArrayBuffer(4)),
      }
      // A run mostly waits, and on the command line no window needs the event loop, so it saves starting a thread.
      const inPlace = name === 'executeRun' && !ports.window
      const job = start(
        inPlace ? hereChannel(id, order) : threadChannel(ports.workerPath, id, order),
        id,
        order,
        emit,
      )
      running.add(job)
      const result = await job.ended
      running.delete(job)
      return unwrap(result) as JobOutput<Name>
    },
    cancel(id) {
      for (const job of running) if (job.id === id) job.cancel()
    },
    async cancelAll(except) {
      const ending = [...running].filter((job) => job.name !== except)
      for (const job of ending) job.cancel()
      await Promise.all(ending.map((job) => job.ended))
    },
    busy: (except) => [...running].some((job) => job.name !== except),
    supplyUpload(request, bytes) {
      for (const job of running)
        if (request.startsWith(`${job.id}:`)) job.send({ type: 'upload', request, bytes })
    },
  }
}

interface Channel {
  port: Worker | MessagePort
  /** The event that says that the job has let go of the vault. */
  endEvent: 'exit' | 'close'
}

function threadChannel(workerPath: string, id: string, order: WorkOrder): Channel {
  return { port: new Worker(workerPath, { workerData: { id, order } }), endEvent: 'exit' }
}

function hereChannel(id: string, order: WorkOrder): Channel {
  const { port1, port2 } = new MessageChannel()
  void serve(port2, id, order)
  return { port: port1, endEvent: 'close' }
}

function start(channel: Channel, id: string, order: WorkOrder, emit: (event: CoreEvent) => void): Running {
  const worker = channel.port as Pick<EventEmitter, 'on'>
  const send = (message: ToWorker): void => channel.port.postMessage(message)
  let result = crashed('it ended without an answer')
  worker.on('message', (message: FromWorker) => {
    if (message.type === 'done') result = message.result
    else if (message.type === 'progress') emit({ type: 'job.progress', job: id, ...message.progress })
    else emit({ ...message, type: 'upload.wanted', job: id })
  })
  worker.on('error', (error: Error) => {
    result = crashed(error.message)
  })
  return {
    id,
    name: order.name,
    send,
    cancel() {
      Atomics.store(order.cancelled, 0, 1)
      send({ type: 'cancel' })
    },
    ended: new Promise((resolve) => worker.on(channel.endEvent, () => resolve(result))),
  }
}

function crashed(cause: string): Result<unknown> {
  return {
    ok: false,
    error: { code: 'bug', message: `A background job stopped: ${cause}. What was saved is intact.` },
  }
}
