import { hasSpread, mean, tInterval, wilson } from '#core/lib/statistics/statistics.ts'
import type { Outcome } from '#shared/model/grade.ts'
import type { Dimension, Interval } from '#shared/model/leaderboard.ts'
import type { Status } from '#shared/model/trace.ts'

/** All that analysis needs of a trace. What is left out is unknown. */
export interface ScoreRow {
  task: number
  model: string | null
  status: Status
  score: number | null
  passed: number | null
  metFailure: number
  costUsd: number | null
  latencyMs: number | null
  provider?: string | null
  modelVersion?: string | null
  class?: string | null
  runSeed?: number | null
  outcome?: Outcome | null
  /** Where a judge decided part of it: its score and pass, had no reviewer changed the judge's rows. */
  judgedScore?: number | null
  judgedPass?: number | null
  /** Where it was also reviewed as part of a random sample: its score by the reviewers' marks, and the share who accepted it. */
  sampledScore?: number | null
  sampledPass?: number | null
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
