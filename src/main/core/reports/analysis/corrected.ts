import { hasSpread, known, mean, variance, Z_95 } from '#core/lib/statistics/statistics.ts'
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

/** What reviewers would make of all of a candidate's traces, whatever else scores them. `byTask` gives its attempts. */
export function reviewersEstimates(byTask: () => Iterable<ScoreRow[]>): Corrected[] {
  const eachTask = <Value>(read: (results: ScoreRow[]) => Value): Value[] =>
    Array.from(byTask(), (attempts) => read(attempts.filter((trace) => !isFault(trace))))
  const passOf = (trace: ScoreRow): number | boolean | null =>
    trace.judgedPass ?? automaticCount(trace).passed
  // With nothing to predict from, any constant leaves the estimate as the sample's own mean.
  const isUnscored = !eachTask((own) =>
    own.every((trace) => passOf(trace) === null || trace.score === null),
  ).includes(false)
  const predicted = (trace: ScoreRow): Judged => {
    const { judgedScore, sampledScore, sampledPass } = trace
    const pass = isUnscored ? 0 : passOf(trace)
    return { judgedScore, sampledScore, sampledPass, judgedPass: pass === null ? null : Number(pass) }
  }
  return correctedEstimates(eachTask((own) => own.map(predicted))).map((each) =>
    isUnscored && each.of === 'pass rate' ? { ...each, byJudge: null } : each,
  )
}

/** Marks on the judge's rows correct the score, and outcomes the pass rate. Like every interval, these count tasks. */
export function correctedEstimates(byTask: Iterable<Judged[]>): Corrected[] {
  const [scores, passes]: [TaskFigures[], TaskFigures[]] = [[], []]
  for (const attempts of byTask) {
    scores.push(...figuresOf(attempts, 'judgedScore', 'sampledScore', 1))
    passes.push(...figuresOf(attempts, 'judgedPass', 'sampledPass', 100))
  }
  return [corrected('score', scores), corrected('pass rate', passes)].filter((each) => each !== null)
}

type Judged = Pick<ScoreRow, 'judgedScore' | 'judgedPass' | 'sampledScore' | 'sampledPass'>

interface TaskFigures {
  byJudge: number
  /** The means of its sampled attempts, if it has any. */
  reviewed: Reviewed | undefined
}

function figuresOf(
  attempts: Judged[],
  byJudge: keyof Judged,
  byReviewers: keyof Judged,
  scale: number,
): TaskFigures[] {
  const meanOf = (group: Judged[], field: keyof Judged): number =>
    scale * mean(group.map((each) => each[field] as number))
  const judged = attempts.filter((each) => typeof each[byJudge] === 'number')
  if (judged.length === 0) return []
  const sample = judged.filter((each) => typeof each[byReviewers] === 'number')
  return [
    {
      byJudge: meanOf(judged, byJudge),
      reviewed: sample.length > 0 ? [meanOf(sample, byReviewers), meanOf(sample, byJudge)] : undefined,
    },
  ]
}

function corrected(of: Corrected['of'], tasks: TaskFigures[]): Corrected | null {
  const reviewed = known(tasks, (task) => task.reviewed)
  const unreviewed = tasks.filter((task) => !task.reviewed).map(({ byJudge }) => byJudge)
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
    byJudge: mean(tasks.map(({ byJudge }) => byJudge)),
    estimate: within(estimate),
    interval,
    tasks: tasks.length,
    reviewedTasks: reviewed.length,
  }
}
