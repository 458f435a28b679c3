import { mean } from '#core/lib/statistics/statistics.ts'
import { type Count, countOf } from '#shared/model/counting.ts'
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

export function boundsByTask(traces: ScoreRow[]): Map<number, TaskBounds> {
  return new Map([...Map.groupBy(traces, ({ task }) => task)].map(([task, own]) => [task, boundsOf(own)]))
}

function boundsOf(attempts: ScoreRow[]): TaskBounds {
  const counts = attempts.map(countOf)
  const over = (figure: (count: Count, attempt: ScoreRow) => number | null): Interval => {
    let sum = 0
    let missing = 0
    for (const [index, count] of counts.entries()) {
      const value = figure(count, attempts[index] as ScoreRow)
      if (value === null) missing += 1
      else sum += value
    }
    return [sum / counts.length, (sum + 100 * missing) / counts.length]
  }
  return {
    score: over(({ score }) => score),
    pass: over(passOf),
    bar: over((count, { passDefined }) =>
      passDefined || count.countedAs !== 'scored' ? passOf(count) : count.score,
    ),
    unreviewed: over(({ score }, attempt) =>
      isReviewed(attempt) ? (automaticCount(attempt).score ?? score) : score,
    ),
    reviewed: attempts.filter(isReviewed).length / attempts.length,
  }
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
  return [mean(intervals.map(([low]) => low)), mean(intervals.map(([, high]) => high))]
}
