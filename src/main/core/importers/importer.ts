import type { Params } from '#shared/api/index.ts'
import type { Ledger } from '#shared/ledger.ts'
import type { TaskPacket } from '#shared/task.ts'
import type { PartDraft } from '../traces/part.ts'
import type { RunFolder } from '../traces/store.ts'
import type { Document } from './files/document.ts'

/** How to tell whether a trace is already in the suite. */
export type Identity =
  /** The file gave the trace its id. */
  | { kind: 'given'; traceId: string }
  /** The same key with the same transcript is the same attempt. */
  | { kind: 'keyed'; key: (string | number | null)[] }
  /** Only its content tells it apart, and equal rows in one file are repeated trials. */
  | { kind: 'row' }
  /** One of several files that describe an attempt, joined by run folder and task. */
  | { kind: 'run'; run: RunFolder }

export type TaskSketch = { id: string } & Partial<
  Pick<
    TaskPacket,
    'split' | 'prompt' | 'expectedOutput' | 'domain' | 'category' | 'difficulty' | 'retirementStatus'
  >
>

/** A trace, or part of one, as a file gives it. */
export interface Arrival {
  task: TaskSketch
  identity: Identity
  parts: PartDraft[]
}

/** One record of a file. `read` throws `BadInput` to reject this record and let the others in. */
export interface Entry {
  where: string
  read(): Arrival | Promise<Arrival>
}

export interface ImportContext {
  path: string
  options: Pick<Params<'imports.run'>, 'model' | 'scoreScale' | 'dateOrder'>
  warn(message: string): void
  /** A warning that the leaderboard and the brief must repeat. */
  caveat(message: string): void
  /** The tasks that the suite already holds from a run folder. */
  tasksOfRun(run: RunFolder): string[]
}

export interface Importer {
  format: string
  /** `null` if the document is in another format. Throwing `BadInput` while iterating rejects the whole file. */
  open(document: Document, context: ImportContext): Promise<AsyncIterable<Entry> | Iterable<Entry> | null>
}

/** A score from elsewhere is one row: Holdfast doesn't split it into components that nobody measured. */
export function importedLedger(check: string, score: number, evidence: string, verdict?: boolean): Ledger {
  return {
    rows: [{ check, component: null, weight: 100, earned: score, decidedBy: 'import', evidence }],
    verdict,
  }
}
