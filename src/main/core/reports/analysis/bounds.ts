import { mean } from '#core/lib/statistics/statistics.ts'
import type { Count } from '#shared/model/counting.ts'
import type { Interval } from '#shared/model/leaderboard.ts'
import { automaticCount, type ScoreRow } from './results.ts'

/** One candidate on one task that it attempted. Each interval has its missing attempts at 0, and at 100. */
export interface TaskBounds {
  score: Interval
  pass: Interval
  /** What the pass rate's threshold is held against: the pass where one is defined, and otherwise the score. */
  bar: Interval
  /** The score without reviewers, where anything else scores it. */
  unreviewed: Interval
  /** The share of its attempts that reviewers have judged. */
  reviewed: number
}

export type Bounded = Exclude<keyof TaskBounds, 'reviewed'>

/** `counts` are what the attempts count as. */
export function boundsOf(attempts: ScoreRow[], counts: Count[]): TaskBounds {
  const score = over(attempts, counts, scoreOf)
  const pass = over(attempts, counts, passOf)
  const reviewed = attempts.filter(isReviewed).length
  // An interval is shared where it can be, since there are four for each task of each candidate.
  return {
    score,
    pass,
    bar: attempts.every(({ passDefined }) => passDefined) ? pass : over(attempts, counts, barOf),
    unreviewed: reviewed > 0 ? over(attempts, counts, unreviewedOf) : score,
    reviewed: reviewed / attempts.length,
  }
}

function over(
  attempts: ScoreRow[],
  counts: Count[],
  figure: (count: Count, attempt: ScoreRow) => number | null,
): Interval {
  let sum = 0
  let missing = 0
  for (let index = 0; index < counts.length; index++) {
    const value = figure(counts[index] as Count, attempts[index] as ScoreRow)
    if (value === null) missing += 1
    else sum += value
  }
  return [sum / counts.length, (sum + 100 * missing) / counts.length]
}

function scoreOf({ score }: Count): number | null {
  return score
}

function barOf(count: Count, { passDefined }: ScoreRow): number | null {
  return passDefined || count.countedAs !== 'scored' ? passOf(count) : count.score
}

function unreviewedOf({ score }: Count, attempt: ScoreRow): number | null {
  return isReviewed(attempt) ? (automaticCount(attempt).score ?? score) : score
}

function passOf({ passed }: Count): number | null {
  return passed === null ? null : 100 * Number(passed)
}

function isReviewed({ review, automatic }: ScoreRow): boolean {
  return Boolean(review || automatic)
}

/** One interval for each of the comparison's tasks. A task that was not attempted could have gone any way. */
export function overTasks(byTask: Map<number, TaskBounds>, figure: Bounded, taskCount: number): Interval[] {
  const attempted = [...byTask.values()].map((bounds) => bounds[figure])
  return attempted.concat(Array.from({ length: taskCount - attempted.length }, (): Interval => [0, 100]))
}

export function meanBounds(intervals: Interval[]): Interval {
  if (intervals.length === 0) return [0, 100]
  return [mean(intervals.map((each) => each[0])), mean(intervals.map((each) => each[1]))]
}
