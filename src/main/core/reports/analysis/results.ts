import { hasSpread, mean, tInterval, wilson } from '#core/lib/statistics/statistics.ts'
import { type Count, type Countable, countOf } from '#shared/model/counting.ts'
import type { Outcome } from '#shared/model/grade.ts'
import type { Dimension, Interval } from '#shared/model/leaderboard.ts'

/** All that analysis needs of a trace. What is left out is unknown. */
export interface ScoreRow extends Countable {
  task: number
  model: string | null
  metFailure: boolean
  costUsd: number | null
  latencyMs: number | null
  provider?: string | null
  modelVersion?: string | null
  class?: string | null
  /** Scripted or synthetic. */
  synthetic?: boolean
  outcome?: Outcome | null
  /** Tests, a stated pass mark or an imported verdict say what a pass is. */
  passDefined?: boolean
  /** Its ledger's result without reviewers, where any of them decided a row. */
  automatic?: Pick<Countable, 'score' | 'passed'>
  /** Where a judge decided part of it: its score and pass, had no reviewer changed the judge's rows. */
  judgedScore?: number | null
  judgedPass?: number | null
  /** Where it was reviewed as part of a random sample: its score by the reviewers' marks, and the share who accepted it. */
  sampledScore?: number | null
  sampledPass?: number | null
}

/** With the score and pass that it counts as. */
export function withCount<Row extends Countable>(row: Row, { score, passed }: Count = countOf(row)): Row {
  return score === row.score && passed === row.passed ? row : { ...row, score, passed }
}

/** What it would count as without reviewers and findings. */
export function automaticCount({ status, score, passed, pending, offPin, automatic }: ScoreRow): Count {
  return countOf({
    status,
    score,
    passed,
    offPin,
    ...automatic,
    pending: pending || automatic?.score === null,
  })
}

export type TaskLabels = Record<Dimension, string | null>

/** One model on one task. */
export interface TaskResult {
  score: number
  /** How many scored traces the score is the mean of. */
  trials: number
  passes: number
}

export interface Contender {
  model: string
  results: Map<number, TaskResult>
}

/** Wilson's interval assumes the widest spread that scores can have, so it also serves where t would claim certainty. */
export function scoreInterval(scores: number[]): Interval {
  if (!hasSpread(scores) || scores.every((score) => score === 0 || score === 100)) {
    return percent(wilson(mean(scores) / 100, scores.length))
  }
  const [low, high] = tInterval(scores)
  return [Math.max(0, low), Math.min(100, high)]
}

export function percent([low, high]: Interval): Interval {
  return [low * 100, high * 100]
}

/** Each model's attempts at each of its tasks, in the order of the traces. */
export function attemptsByModel<Row extends { model: string | null; task: unknown }>(
  traces: Row[],
): Map<string | null, Row[][]> {
  const byModel = [...Map.groupBy(traces, ({ model }) => model)]
  return new Map(byModel.map(([model, own]) => [model, [...Map.groupBy(own, ({ task }) => task).values()]]))
}
