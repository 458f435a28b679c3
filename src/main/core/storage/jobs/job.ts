import type { Progress, Reporter } from '#shared/api/events.ts'
import type { Result } from '#shared/api/result.ts'
import type { RecordKind } from '../chain/record.ts'
import type { Vault } from '../database/database.ts'

/** What long work gets on its worker thread. */
export interface Job extends Reporter {
  vault: Vault
  clock(): Date
  /** Every table whose rows go on a chain, by the kind that their links state. */
  recordKinds: ReadonlyMap<string, RecordKind>
  /** For work that waits instead of computing: `signal` fires on a cancel, and `report` never throws. */
  signal: AbortSignal
  report(progress: Progress): void
  readUpload(file: number, offset: number, length: number): Promise<Buffer>
}

export type JobWork<Input, Output> = (job: Job, input: Input) => Output | Promise<Output>

/** Work that could hold the main event loop, and so runs on a worker thread. */
export interface JobKind<Input = never, Output = unknown> {
  /** Its code is loaded only when it is ordered, which keeps every start short. */
  load: () => Promise<JobWork<Input, Output>>
  /** It may wait on others all night, as a run does, so the idle lock lets it go on. */
  unattended: boolean
}

export function asJob<Input, Output>(
  load: () => Promise<JobWork<Input, Output>>,
  { unattended = false } = {},
): JobKind<Input, Output> {
  return { load, unattended }
}

/** What the features have registered, which the main thread and its workers both know. */
export interface Catalogue {
  jobs: ReadonlyMap<string, JobKind>
  recordKinds: ReadonlyMap<string, RecordKind>
}

export interface WorkOrder {
  name: string
  input: unknown
  folder: string
  key: Uint8Array
  /** How far the host's clock is from the system's. */
  clockOffsetMs: number
  /** Shared memory, so that a busy worker sees a cancel without returning to its event loop. */
  cancelled: Int32Array
}

export type FromWorker =
  | { type: 'progress'; progress: Progress }
  | { type: 'upload'; request: string; file: number; offset: number; length: number }
  | { type: 'done'; result: Result<unknown> }

export type ToWorker = { type: 'upload'; request: string; bytes: Uint8Array | null } | { type: 'cancel' }
