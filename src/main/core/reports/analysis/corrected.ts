import { hasSpread, mean, variance, Z_95 } from '#core/lib/statistics/statistics.ts'
import { isFault } from '#shared/model/counting.ts'
import type { Corrected, Interval } from '#shared/model/leaderboard.ts'
import { automaticCount, type ScoreRow, scoreInterval } from './results.ts'

const FEWEST_REVIEWED_TASKS = 5

export type Reviewed = [byReviewers: number, byJudge: number]

/** The prediction-powered mean (Angelopoulos and others, 2023). Without a `weight` for the judge, the best one is used. */
export function poweredMean(
  reviewed: Reviewed[],
  unreviewed: number[],
  weight = bestWeight(reviewed, unreviewed),
): { estimate: number; error: number; weight: number } {
  const residuals = reviewed.map(([truth, judged]) => truth - weight * judged)
  const rest =
    weight === 0
      ? { mean: 0, variance: 0 }
      : { mean: mean(unreviewed), variance: variance(unreviewed, 0) / unreviewed.length }
  return {
    estimate: weight * rest.mean + mean(residuals),
    error: Math.sqrt(weight ** 2 * rest.variance + variance(residuals, 0) / residuals.length),
    weight,
  }
}

function bestWeight(reviewed: Reviewed[], unreviewed: number[]): number {
  const truths = reviewed.map(([truth]) => truth)
  const judged = reviewed.map(([, each]) => each)
  const pooled = [...judged, ...unreviewed]
  if (unreviewed.length === 0 || !hasSpread(pooled)) return 0
  const covariance = mean(reviewed.map(([truth, each]) => truth * each)) - mean(truths) * mean(judged)
  return Math.max(0, Math.min(1, covariance / ((1 + reviewed.length / unreviewed.length) * variance(pooled))))
}

/** What reviewers would make of all of a candidate's traces, whatever else scores them. */
export function reviewersEstimates(traces: ScoreRow[]): Corrected[] {
  if (traces.every(({ sampledPass }) => typeof sampledPass !== 'number')) return []
  const attempts = traces.filter((trace) => !isFault(trace))
  const passes = attempts.map((trace) => trace.judgedPass ?? automaticCount(trace).passed)
  // With nothing to predict from, any constant leaves the estimate as the sample's own mean.
  const isUnscored = attempts.every((trace, index) => passes[index] === null || trace.score === null)
  const predicted = attempts.map((trace, index) => {
    const pass = passes[index] ?? null
    return { ...trace, judgedPass: isUnscored ? 0 : pass === null ? null : Number(pass) }
  })
  return correctedEstimates(predicted).map((each) =>
    isUnscored && each.of === 'pass rate' ? { ...each, byJudge: null } : each,
  )
}

/** Marks on the judge's rows correct the score, and outcomes the pass rate. Like every interval, these count tasks. */
export function correctedEstimates(rows: ScoreRow[]): Corrected[] {
  const traces = rows.filter((row) => typeof (row.judgedScore ?? row.judgedPass) === 'number')
  return [
    corrected(
      'score',
      traces.map((trace) => [trace.task, trace.judgedScore, trace.sampledScore]),
      1,
    ),
    corrected(
      'pass rate',
      traces.map((trace) => [trace.task, trace.judgedPass, trace.sampledPass]),
      100,
    ),
  ].filter((each) => each !== null)
}

type Figures = [task: number, byJudge: number | null | undefined, byReviewers: number | null | undefined]

function corrected(of: Corrected['of'], traces: Figures[], scale: number): Corrected | null {
  const meanOf = (group: Figures[], column: 1 | 2): number =>
    scale * mean(group.map((each) => each[column] as number))
  const tasks = [
    ...Map.groupBy(
      traces.filter(([, judged]) => typeof judged === 'number'),
      ([task]) => task,
    ).values(),
  ]
  const reviewed = [] as Reviewed[]
  const unreviewed = [] as number[]
  for (const group of tasks) {
    const sample = group.filter(([, , truth]) => typeof truth === 'number')
    if (sample.length > 0) reviewed.push([meanOf(sample, 2), meanOf(sample, 1)])
    else unreviewed.push(meanOf(group, 1))
  }
  if (reviewed.length < FEWEST_REVIEWED_TASKS) return null
  const { estimate, error } = poweredMean(reviewed, unreviewed)
  const within = (value: number): number => Math.max(0, Math.min(100, value))
  const truths = reviewed.map(([truth]) => truth)
  // Reviews that all came out the same have no spread, which is not certainty.
  const interval: Interval = hasSpread(truths)
    ? [within(estimate - Z_95 * error), within(estimate + Z_95 * error)]
    : scoreInterval(truths)
  return {
    of,
    byJudge: mean(tasks.map((group) => meanOf(group, 1))),
    estimate: within(estimate),
    interval,
    tasks: tasks.length,
    reviewedTasks: reviewed.length,
  }
}
