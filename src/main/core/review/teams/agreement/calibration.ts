import { wilson } from '#core/lib/statistics/statistics.ts'
import type { Calibration, JudgeError } from '#shared/model/agreement.ts'
import { isOverridden, type LedgerRow, withoutReviewer } from '#shared/model/ledger.ts'
import { addTo, agreedIn, cohensKappa, emptyConfusion } from './coefficients.ts'
import { byName, type GradedTrace, type Opinion } from './opinions.ts'

interface Reference extends Pick<JudgeError, 'basis' | 'reviewers'> {
  met: boolean
}

/** One decision of a judge, beside the reviewers' on the same row, if they made one. */
export interface JudgeDecision extends Pick<JudgeError, 'traceId' | 'task' | 'check' | 'judgeSaidMet'> {
  judge: string
  sampled: boolean
  reference: Reference | null
}

export function verdictsOn(trace: GradedTrace, rows: LedgerRow[]): JudgeDecision[] {
  return rows.flatMap((row, index) => {
    const { decidedBy, earned, decider } = withoutReviewer(row)
    if (decidedBy !== 'judge' || earned === null || decider === undefined) return []
    return {
      judge: decider,
      traceId: trace.traceId,
      task: trace.task,
      check: trace.split === 'holdout' ? `Check ${index + 1}` : row.check,
      judgeSaidMet: earned > 0,
      sampled: trace.opinions.some((opinion) => opinion.sampled),
      reference: referenceFor(trace, row, rows),
    }
  })
}

/**
 * What the reviewers said of a judge's row. The first of these decides: the final grade's mark, an override, the
 * marks, the outcomes.
 */
function referenceFor({ opinions, final }: GradedTrace, row: LedgerRow, rows: LedgerRow[]): Reference | null {
  const markOf = (opinion: Opinion): boolean | undefined =>
    opinion.marks.find((mark) => mark.check === row.check)?.met
  if (final && markOf(final) !== undefined) return majority([final], markOf, 'mark')
  if (isOverridden(row) && !row.fromGrades)
    return { met: row.earned !== 0, basis: 'mark', reviewers: [row.decider ?? ''] }
  if (opinions.some((opinion) => markOf(opinion) !== undefined)) return majority(opinions, markOf, 'mark')

  const inferred = majority(
    final ? [final] : opinions,
    ({ outcome }) => outcome.startsWith('accepted'),
    'outcome',
  )
  // A rejection counts against this row only if no other row could be the cause.
  const isSoleCause = rows.every(
    (each) => each === row || (each.decidedBy !== 'judge' && each.earned === each.weight),
  )
  return inferred?.met || isSoleCause ? inferred : null
}

/** `null` on a tie. */
function majority(
  opinions: Opinion[],
  vote: (opinion: Opinion) => boolean | undefined,
  basis: Reference['basis'],
): Reference | null {
  const side = (met: boolean): string[] =>
    opinions.filter((each) => vote(each) === met).map((each) => each.reviewer)
  if (side(true).length === side(false).length) return null
  const met = side(true).length > side(false).length
  return { met, basis, reviewers: side(met) }
}

export function calibrate(verdicts: JudgeDecision[]): Calibration[] {
  return [...Map.groupBy(verdicts, (verdict) => verdict.judge)]
    .map(([judge, own]): Calibration => {
      const confusion = emptyConfusion(2)
      const errors: JudgeError[] = []
      for (const { reference, traceId, task, check, judgeSaidMet } of own) {
        if (!reference) continue
        const { met, ...source } = reference
        addTo(confusion, Number(!met), Number(!judgeSaidMet))
        if (met !== judgeSaidMet) errors.push({ traceId, task, check, judgeSaidMet, ...source })
      }
      const compared = own.filter((verdict) => verdict.reference)
      const items = compared.length
      const share = items === 0 ? null : agreedIn(confusion) / items
      const [low = 0, high = 0] = share === null ? [] : wilson(share, items)
      return {
        judge,
        items,
        sampled: compared.filter((verdict) => verdict.sampled).length,
        leftOut: own.length - items,
        raw: share === null ? null : 100 * share,
        interval: share === null ? null : [100 * low, 100 * high],
        kappa: cohensKappa(confusion),
        confusion,
        errors,
      }
    })
    .sort((a, b) => byName(a.judge, b.judge))
}
