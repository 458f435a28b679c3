import type { ReactNode } from 'react'
import type { GradeDraft } from '#shared/model/grade.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { effectOfGrades, OUTCOME_EFFECTS } from '#shared/text/counting.ts'

interface Props {
  trace: TraceDetail & { blind?: boolean }
  draft: GradeDraft
}

/** What the chosen outcome will do to the trace's result. */
export function GradeEffect({ trace, draft }: Props): ReactNode {
  return (
    <p className="muted small" aria-live="polite">
      {effectOf({ trace, draft })}
    </p>
  )
}

function effectOf({ trace, draft: { outcome, failureReason = null, marks = [] } }: Props): string {
  if (!outcome) return 'Your outcome counts in the score.'
  const others = trace.grades.filter(
    ({ current, withdrawn, own, final }) => current && !withdrawn && (final || !own),
  )
  // A blind reviewer is not told the checks' result, and marks change it.
  if (trace.blind || trace.earlier || marks.length > 0 || trace.scoreRange) return OUTCOME_EFFECTS[outcome]
  const checked = { status: trace.status, score: trace.score, passed: trace.passedChecks }
  const grade = { outcome, failureReason, final: false }
  const alone = effectOfGrades(checked, [grade])
  const together = effectOfGrades(checked, [...others, grade])
  return alone === together
    ? alone
    : `${alone} That holds only if it is the final grade, since other grades differ.`
}
