import type { PartDraft } from '#core/benchmark/traces/part.ts'
import type { Document } from '#core/lib/documents/document.ts'
import type { JsonList } from '#core/lib/documents/json-document.ts'
import { asText, recordOf } from '#core/lib/documents/loose.ts'
import { amountOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import type { PreparedBlob } from '#core/storage/database/blobs.ts'
import type { ImportPreview, ImportReport } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { asProblem, type Problem } from '#shared/api/problem.ts'
import type { GradeBody, NoteBody } from '#shared/api/review-bodies.ts'
import type { Ledger } from '#shared/model/ledger.ts'
import { scoreOn } from '#shared/model/score-scale.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { ImportPath } from './file-set.ts'

/**
 * How to tell whether a trace is already in the suite. `record` is what the file says, before an importer or an option
 * has read anything into it, so that a better reading of a file is never another attempt.
 */
export type TraceIdentity = { record: unknown } /** The file gave the trace its id. */ & (
  | { kind: 'given'; traceId: string }
  /** The harness has an id for the attempt or its run. The same key and record are the same attempt, in any file. */
  | { kind: 'keyed'; key: (string | number | null)[] }
  /** Nothing tells it from an equal attempt, so its whole file is compared with earlier files. */
  | { kind: 'row' }
  /** One of several files that describe an attempt, joined by their task and where they lie. */
  | { kind: 'run' }
)

export type IncomingTask = {
  id: string
  /** Names the version of the task that Holdfast exported. */
  digest?: string
  /** Set where a harness can give this id to other questions too. */
  numbering?: {
    /** The id is only a position in a dataset. */
    byPosition: boolean
    /** A digest of the arguments that chose the questions. */
    setup: string
  }
} & Partial<
  Pick<
    TaskPacket,
    | 'split'
    | 'title'
    | 'prompt'
    | 'expectedOutput'
    | 'domain'
    | 'category'
    | 'difficulty'
    | 'retirementStatus'
  >
>

/** A trace, or part of one, as a file gives it. */
export interface IncomingTrace {
  task: IncomingTask
  identity: TraceIdentity
  parts: PartDraft[]
  /** Tells this trace's set-up from others of its model. It is appended to a model name that the user gives. */
  variant?: string
  reviews?: Reviews
}

/** One record of a file. `read` throws `BadInput` to reject this record and let the others in. */
export interface FileRecord {
  where: string
  read(): IncomingTrace | Promise<IncomingTrace>
}

export interface ImportContext {
  path: string
  place: ImportPath
  options: Omit<Params<'imports.run'>, 'paths' | 'uploads'>
  /** Tells of a table's headers, so that the user can be asked about those that are not known. */
  columns(headers: string[], guessed?: ImportPreview['guessedColumns']): void
  warn(warning: string | Problem): void
  /** A warning that the leaderboard and the brief must repeat. */
  caveat(message: string): void
  /** The tasks that the suite already holds from this file's run folder. */
  tasksOfRun(): string[]
  /** The ids of the suite's coding tasks. */
  codingTasks(): string[]
  /** The id of the suite's task that has a version with this digest. */
  taskWithDigest(digest: string): string | undefined
}

export interface Importer {
  format: string
  /** Its traces may have the identity `row`. */
  hasRows?: true
  /** Whether a file is part of a trace that begins in another, which reads it. */
  claims?(place: ImportPath): boolean | Promise<boolean>
  /** `null` if the document is in another format. Throwing `BadInput` while iterating rejects the whole file. */
  open(
    document: Document,
    context: ImportContext,
  ): Promise<AsyncIterable<FileRecord> | Iterable<FileRecord> | null>
}

/** A score from elsewhere is one row: Holdfast doesn't split it into components that nobody measured. */
export function importedLedger(check: string, score: number, evidence: string, verdict?: boolean): Ledger {
  return {
    rows: [{ check, component: null, weight: 100, earned: score, decidedBy: 'import', evidence }],
    verdict,
  }
}

/** Through text, so that 0.57 becomes 57 and not 56.99999999999999. */
export function percent(fraction: number): number {
  return Number((fraction * 100).toPrecision(15))
}

/** An id for a trace whose file names no task. Traces that open with the same text get the same task. */
export function idFromText(kind: string, text: unknown): string {
  return `${kind}/${sha256(JSON.stringify(text ?? null)).slice(0, 12)}`
}

export function namedInFile(model: string | null): PartDraft['facts'] {
  return model === null ? {} : { model, modelNamedBy: 'file' }
}

/** A model's name with its variant, such as its agent or prompt. */
export function withVariant(model: string, variant: string | undefined): string {
  return variant ? `${model} · ${variant}` : model
}

export async function* entriesOf(
  list: Pick<JsonList, 'items'>,
  incoming: (record: unknown) => IncomingTrace | Promise<IncomingTrace>,
): AsyncGenerator<FileRecord> {
  for await (const { where, read } of list.items()) yield { where, read: () => incoming(read()) }
}

/** For a first look at a list. A record that can't be read is rejected, with its place, when its turn comes. */
export async function* readableIn(list: Pick<JsonList, 'items'>): AsyncGenerator<Record<string, unknown>> {
  for await (const { read } of list.items()) {
    try {
      yield recordOf(read())
    } catch (error) {
      if (!(error instanceof BadInput)) throw error
    }
  }
}

/** The grades and notes that travel with a trace in Holdfast's own export, each with all its revisions. */
export interface Reviews {
  grades: (GradeBody & { reviewer: string })[]
  notes: (NoteBody & { reviewer: string })[]
  images: PreparedBlob[]
}

export type PlacedReviews = Reviews & { traceId: string }

/** Gathers a file's warnings, each once however many records give it. */
export function warningsOf(
  file: string,
): Pick<ImportContext, 'warn'> & { listed(): ImportReport['warnings'] } {
  const problems = new Map<string, Problem>()
  return {
    warn: (warning) => void problems.set(asProblem(warning).message, asProblem(warning)),
    listed: () => [...problems.values()].map((problem) => ({ file, ...problem })),
  }
}

/** For harnesses that write a cost of 0 where they know no price. */
export function paidOf(cost: unknown): number | null {
  return amountOf(cost) || null
}

/** A reward or metric from 0 to 100, on the user's scale or else from 0 to 1. `null` if it is no number on that scale. */
export function rewardOf(
  value: unknown,
  { scoreScale = 1 }: Pick<ImportContext['options'], 'scoreScale'>,
): number | null {
  if (typeof value === 'boolean') return Number(value) * 100
  return asText(value).trim() === '' ? null : scoreOn(scoreScale, Number(asText(value)))
}

export const OFF_SCALE = { code: 'choose-score-scale' } as const

export interface Detected {
  format: string
  entries: AsyncIterable<FileRecord> | Iterable<FileRecord>
}
