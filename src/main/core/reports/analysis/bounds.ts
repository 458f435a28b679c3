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
  const bar = over(attempts, counts, barOf)
  // An interval is shared where it can be, since there are four for each task of each candidate.
  return {
    score,
    pass,
    bar: isSame(bar, pass) ? pass : isSame(bar, score) ? score : bar,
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

function isSame(a: Interval, b: Interval): boolean {
  return a[0] === b[0] && a[1] === b[1]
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
  const intervals = new Array<Interval>(taskCount).fill([0, 100])
  let index = 0
  for (const bounds of byTask.values()) intervals[index++] = bounds[figure]
  return intervals
}

export function meanBounds(intervals: Interval[]): Interval {
  if (intervals.length === 0) return [0, 100]
  const meanAt = (end: 0 | 1): number =>
    intervals.reduce((sum, each) => sum + each[end], 0) / intervals.length
  return [meanAt(0), meanAt(1)]
}
