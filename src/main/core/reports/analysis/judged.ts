import { withJudgedRows } from '#core/benchmark/traces/judged.ts'
import { mean, meanOrNull } from '#core/lib/statistics/statistics.ts'
import { type Mark, type Outcome, rowMarked } from '#shared/model/grade.ts'
import type { Ledger } from '#shared/model/ledger.ts'
import type { ScoreRow } from './results.ts'

export type Sampled = Required<Pick<ScoreRow, 'sampledScore' | 'sampledPass'>>

export interface SampledGrade {
  outcome: Outcome
  marks: string | null
}

export function byReviewers(ledger: Ledger | undefined, reviews: SampledGrade[]): Sampled {
  const marks = reviews.flatMap((review): Mark[] => JSON.parse(review.marks ?? '[]'))
  // A row that no reviewer marked stays open, and the trace has no reviewed score.
  const marked =
    ledger &&
    withJudgedRows(ledger, (row) => {
      const met = marks.filter((mark) => rowMarked(mark, ledger.rows) === row).map((mark) => Number(mark.met))
      return { ...row, earned: met.length > 0 ? row.weight * mean(met) : null }
    })
  return {
    sampledScore: marked?.score ?? null,
    sampledPass: meanOrNull(reviews.map(({ outcome }) => Number(outcome.startsWith('accepted')))),
  }
}
