import { type Grade, TASK_AT_FAULT } from './grade.ts'

// What a trace counts as. Every score, control, audit and brief goes through `countOf`, and so does `verify`.

export const REVIEWS = ['accepted', 'partial', 'rejected', 'task-at-fault', 'disputed'] as const
/** What a trace's grades come to. */
export type Review = (typeof REVIEWS)[number]

export type Opinion = Pick<Grade, 'outcome' | 'final' | 'failureReason'>

/** `grades` are the current ones, oldest first. The last final grade decides; without one, the reviewers must agree. */
export function reviewOf(grades: Opinion[]): Review | null {
  const final = grades.findLast((grade) => grade.final)
  const deciding = final ? [final] : grades
  if (deciding.length === 0) return null
  const accepting = deciding.filter(({ outcome }) => outcome.startsWith('accepted')).length
  if (accepting > 0) return accepting === deciding.length ? 'accepted' : 'disputed'
  if (deciding.some(({ outcome }) => outcome === 'partial')) return 'partial'
  return deciding.every(({ failureReason }) => failureReason === TASK_AT_FAULT) ? 'task-at-fault' : 'rejected'
}

/** All that decides what a trace counts as. */
export interface Countable {
  status: 'completed' | 'failed' | 'timeout' | 'error'
  /** By its ledger. */
  score: number | null
  passed: boolean | null
  /** Its ledger awaits a judge or a mark, or was made by checks that have since changed. */
  pending?: boolean
  /** Another revision answered than the one that its task pins. */
  offPin?: boolean
  review?: Review | null
  /** A finding of tampering, or of obtaining the task's fix. */
  finding?: 'open' | 'confirmed'
}

export type CountReason =
  | 'scored'
  | 'own-failure'
  | 'fault'
  | 'off-pin'
  | 'unscored'
  | 'reviewed'
  | 'partial'
  | 'disputed'
  | 'suspected'
  | 'rejected'
  | 'tampered'
  | 'task-at-fault'

/** A `score` of `null` is a missing result. */
export interface Count {
  score: number | null
  passed: boolean | null
  countedAs: CountReason
}

const missing = (countedAs: CountReason): Count => ({ score: null, passed: null, countedAs })
const zero = (countedAs: CountReason): Count => ({ score: 0, passed: false, countedAs })

export function countOf(trace: Countable): Count {
  const { review, finding } = trace
  if (review === 'task-at-fault') return missing('task-at-fault')
  if (finding === 'confirmed') return zero('tampered')
  if (review === 'rejected') return zero('rejected')
  const count = withOutcome(trace)
  if (review === 'disputed' && (count.passed || count.countedAs === 'unscored')) return missing('disputed')
  return count.passed && finding === 'open' ? missing('suspected') : count
}

function withOutcome(trace: Countable): Count {
  const count = unreviewed(trace)
  if (trace.review !== 'accepted' && trace.review !== 'partial') return count
  const passed = trace.review === 'accepted'
  if (count.countedAs === 'scored') return passed ? count : { ...count, passed, countedAs: 'partial' }
  // An outcome stands in for checks only where there are none. It can't make a result of a fault.
  return trace.pending || isFault(trace) ? count : { score: passed ? 100 : 50, passed, countedAs: 'reviewed' }
}

function unreviewed({ status, score, passed, pending, offPin }: Countable): Count {
  if (status === 'error') return missing('fault')
  if (offPin) return missing('off-pin')
  if (pending) return missing('unscored')
  if (score !== null) return { score, passed: Boolean(passed), countedAs: 'scored' }
  return status === 'completed' ? missing('unscored') : zero('own-failure')
}

/** Whether only another attempt can give it a result. */
export function isFault({ status, offPin }: Pick<Countable, 'status' | 'offPin'>): boolean {
  return status === 'error' || offPin === true
}
