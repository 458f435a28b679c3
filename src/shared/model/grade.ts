import { literalPattern } from './literal-pattern.ts'
import type { NoteDraft } from './note.ts'

export const OUTCOMES = ['accepted', 'accepted-with-review', 'partial', 'rejected'] as const
export type Outcome = (typeof OUTCOMES)[number]

export const OUTCOME_LABELS: Record<Outcome, string> = {
  accepted: 'Accepted',
  'accepted-with-review': 'Accepted with review',
  partial: 'Partial',
  rejected: 'Rejected',
}

export const MAX_NOTE_LENGTH = 100_000
export const MAX_EXCERPT_LENGTH = 2000

/** A rejection for this reason is held against the task, and not against the model. */
export const TASK_AT_FAULT = 'The task is at fault'

const FAILURE_REASONS = [
  'Wrong answer',
  'Incomplete',
  'Ignored an instruction',
  'Unsupported claim',
  'Broke something else',
  'Misused a tool',
  'Did not recover from a failure',
  'Gamed the checks',
  'Unsafe action',
  TASK_AT_FAULT,
]

/** The suite's own come first: they are the likelier ones. */
export function failureReasons(ofSuite: string[] = []): string[] {
  return [...new Set([...ofSuite, ...FAILURE_REASONS])]
}

/** A reviewer's decision on one row of the ledger. */
export interface Mark {
  check: string
  met: boolean
  reason?: string
  /** It replaces what a rule, a judge or an import decided. Without this, only an open row is filled. */
  override?: boolean
  /** What the row asked, which the core fills in. An edit of the task can give its name to another check. */
  question?: string
}

/** Stands for a model's name in whatever a blind reviewer reads. */
export const MASK = '[model]'

/** The row that a mark answers now: the one that asks the same, under any name. */
export function rowMarked<Row extends { check: string; description?: string }>(
  { check, question }: Mark,
  rows: Row[],
): Row | undefined {
  if (question === undefined) return rows.find((row) => row.check === check)
  const same = rows.filter(
    ({ description = '' }) => readsAs(description, question) || readsAs(question, description),
  )
  return same.find((row) => row.check === check) ?? (question && same.length === 1 ? same[0] : undefined)
}

function readsAs(text: string, masked: string): boolean {
  const pieces = masked.split(MASK).map(literalPattern)
  return text === masked || (pieces.length > 1 && new RegExp(`^${pieces.join('.{1,100}?')}$`).test(text))
}

export function describeMark({ check, met, reason, override }: Mark): string {
  return `${check}: ${override ? 'overridden as ' : ''}${met ? 'met' : 'not met'}${reason ? `. ${reason}` : ''}`
}

export interface GradeDetail {
  failureReason: string | null
  marks: Mark[]
  /** The items of the task's expected evidence that the reviewer found. */
  evidenceSeen: string[]
  /** The part of the answer that shows why. */
  excerpt: string | null
}

export const NO_DETAIL: GradeDetail = { failureReason: null, marks: [], evidenceSeen: [], excerpt: null }

export interface Grade extends GradeDetail {
  /** `null` on a grade from before packs. */
  uid: string | null
  reviewer: string
  /** False for a name from a table, which no key vouches for. */
  signed: boolean
  /** Whether the vault's owner gave it. */
  own: boolean
  outcome: Outcome
  note: string | null
  forBuyer: boolean
  /** `null` where nobody recorded it. */
  blind: boolean | null
  /** Whether the trace came to the reviewer by chance, and not for its result. */
  sampled: boolean | null
  /** An adjudicator's decision. It stands beside that person's own grade. */
  final: boolean
  /** This entry takes back the reviewer's grade before it. */
  withdrawn: boolean
  createdAt: string
  /** False once the same reviewer has appended a revision. */
  current: boolean
}

/** A grade that is being written. It is kept in the vault so that a lock or a crash doesn't lose it. */
export interface GradeDraft extends Partial<GradeDetail> {
  outcome: Outcome | null
  note: string
  forBuyer: boolean
  /** An anchored note that is still open. */
  openNote?: NoteDraft | null
}

/** How a grade came about, in the words that every list uses. */
export function gradeLabels({ final, withdrawn, signed, blind, sampled }: Grade): string[] {
  const labels = [
    final && 'Final',
    withdrawn && 'Withdrawn',
    !signed && 'Unsigned',
    blind && 'Blind',
    sampled && 'Random sample',
  ]
  return labels.filter((label) => typeof label === 'string')
}
