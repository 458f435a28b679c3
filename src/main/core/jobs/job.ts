import type { Progress } from '#shared/events.ts'
import type { Result } from '#shared/result.ts'
import type { Vault } from '../vault/vault.ts'

export interface Reporter {
  /** Cheap enough for a tight loop. Throws `cancelled` once the user has asked to stop. */
  progress(progress: Progress): void
}

/** What long work gets on its worker thread. */
export interface Job extends Reporter {
  vault: Vault
  clock(): Date
  /** For work that waits instead of computing: `signal` fires on a cancel, and `report` never throws. */
  signal: AbortSignal
  report(progress: Progress): void
  readUpload(file: number, offset: number, length: number): Promise<Buffer>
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
