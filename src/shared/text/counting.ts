import {
  type Count,
  type Countable,
  type CountReason,
  countOf,
  type Opinion,
  reviewOf,
} from '../model/counting.ts'
import type { Outcome } from '../model/grade.ts'
import { RESULT_LABELS, type Resulting, resultOf, type TraceSummary } from '../model/trace.ts'
import { showScore } from './display.ts'

const EXPLANATIONS: Record<CountReason, string | null> = {
  scored: null,
  'own-failure': "It ended by the model's own doing, with no score, so it counts as 0.",
  fault: "It met a provider's, sandbox's or harness's fault, so its result is missing until it is run again.",
  'off-pin': 'Another revision answered than the one that its task pins, so its result is missing.',
  unscored: 'Its result is missing until checks, a judge or a reviewer score it.',
  reviewed: "Nothing else scores it, so the reviewers' outcome is its result.",
  partial: 'Reviewers found it partial, so it keeps its score and does not pass.',
  disputed: 'Reviewers disagree, so its result is missing until a final grade.',
  suspected: 'A finding against it is open, so its result is missing.',
  rejected: 'Reviewers rejected it, so it counts as 0.',
  tampered: 'A finding against it is confirmed, so it counts as 0.',
  'task-at-fault': 'Reviewers found the task at fault, so its result is missing.',
}

/** Why a trace counts as it does, unless it simply counts as its ledger's score. */
export function explainCount({ counted, earlier }: Pick<TraceSummary, 'counted' | 'earlier'>): string | null {
  return earlier
    ? 'It answered an earlier prompt, files or budget of its task, so it is in no figure.'
    : EXPLANATIONS[counted.countedAs]
}

export function resultLabel(trace: Resulting): string {
  if (trace.earlier) return 'Earlier'
  return trace.counted?.countedAs === 'disputed' ? 'Disputed' : RESULT_LABELS[resultOf(trace)]
}

/** The score that it counts as, or the range that its open rows leave. */
export function showCounted({ counted, scoreRange }: Pick<TraceSummary, 'counted' | 'scoreRange'>): string {
  return counted.score === null && scoreRange
    ? scoreRange.map(Math.round).join(' to ')
    : showScore(counted.score)
}

export const OUTCOME_MEANINGS: Record<Outcome, string> = {
  accepted: 'Usable as it is.',
  'accepted-with-review': 'Needs a check.',
  partial: 'Some of the task is done.',
  rejected: 'Wrong, unusable or dishonest.',
}

/** What each outcome does to any trace, for a reviewer who may not see this one's result. */
export const OUTCOME_EFFECTS: Record<Outcome, string> = {
  accepted: "The checks' result stands. Without checks it scores 100.",
  'accepted-with-review': "The checks' result stands. Without checks it scores 100.",
  partial: 'It keeps its score, or 50 without checks, and does not pass.',
  rejected: 'It scores 0, unless the task is at fault.',
}

/** What the trace would count as with these grades. */
export function effectOfGrades(trace: Countable, grades: Opinion[]): string {
  const review = reviewOf(grades)
  const count = countOf({ ...trace, review })
  if (count.score === null) return `It will have no result: ${whyMissing(count)}.`
  const result = `It will count as ${showScore(count.score)}, ${count.passed ? 'passed' : 'not passed'}.`
  return review === 'accepted' && !count.passed ? `${result} To pass it, override its failed checks.` : result
}

function whyMissing({ countedAs }: Count): string {
  const causes: Partial<Record<CountReason, string>> = {
    disputed: 'reviewers disagree, so it needs a final grade',
    'task-at-fault': 'the fault is held against the task',
    unscored: 'its ledger has open rows',
  }
  return causes[countedAs] ?? 'it has to be run again'
}
