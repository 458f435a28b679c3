import { known, mean, tInterval, wilson } from '#core/lib/statistics/statistics.ts'
import type { Thresholds } from '#shared/model/controls.ts'
import { FEWEST_TASKS, type Interval, type Standing } from '#shared/model/leaderboard.ts'
import { settled } from '#shared/text/display.ts'
import { meanBounds } from './bounds.ts'

export type VerdictThresholds = Pick<Thresholds, 'recommendAt' | 'pilotAt'>

export interface Earned {
  /** A finding of tampering is confirmed. */
  hasTampered: boolean
  /** Its attempts earned different scores above 0. */
  isGraded: boolean
  /** Some attempt earned a score where nothing defines a pass. */
  hasBareScore: boolean
  tasksWithResult: number
  /** For each of the comparison's tasks. */
  score: Interval[]
  bar: Interval[]
}

export function verdictOf(
  { hasTampered, isGraded, hasBareScore, tasksWithResult, score, bar }: Earned,
  { recommendAt, pilotAt }: VerdictThresholds,
): Pick<Standing, 'verdict' | 'limitedBy'> {
  if (tasksWithResult < FEWEST_TASKS) return { verdict: 'none', limitedBy: 'few-tasks' }
  const figures = [
    ['score', meanBounds(score)],
    ['pass-rate', meanBounds(bar)],
  ] as const
  const shortOf = (threshold: number, end: 0 | 1): 'score' | 'pass-rate' | undefined =>
    figures.find(([, bounds]) => settled(bounds[end]) < threshold)?.[0]

  const hopeless = shortOf(pilotAt, 1)
  if (hopeless) return { verdict: 'not-ready', limitedBy: hopeless }
  if (shortOf(pilotAt, 0)) return { verdict: 'none', limitedBy: 'missing' }
  if (shortOf(recommendAt, 0)) return { verdict: 'pilot', limitedBy: shortOf(recommendAt, 1) ?? 'missing' }
  if (hasTampered) return { verdict: 'pilot', limitedBy: 'tampering' }

  return Math.min(lowerLimit(score, isGraded), lowerLimit(bar, isGraded && hasBareScore)) >= pilotAt
    ? { verdict: 'recommended', limitedBy: null }
    : { verdict: 'pilot', limitedBy: 'interval' }
}

/**
 * The low end of the 95% interval, with missing results at 0. Student's t narrows Wilson's only where attempts earned
 * different scores above 0. Losing a result can't make that so, and so can't narrow the interval.
 */
function lowerLimit(byTask: Interval[], isGraded: boolean): number {
  const lows = byTask.map(([low]) => low)
  return Math.max(100 * wilson(mean(lows) / 100, lows.length)[0], isGraded ? tInterval(lows)[0] : 0)
}

export interface FirstChoice {
  first: Standing
  /** The others of its verdict and rank. */
  level: Standing[]
  byCost: boolean
}

/** `models` are in the leaderboard's order. A scripted baseline is chosen only where there is no real model. */
export function firstChoice(models: Standing[]): FirstChoice | null {
  const real = models.filter(({ scripted }) => !scripted)
  const buyable = (real.length > 0 ? real : models).filter(({ replaced }) => !replaced)
  const top =
    buyable.find(({ verdict }) => verdict === 'recommended') ??
    buyable.find(({ verdict }) => verdict === 'pilot')
  if (!top) return null
  const tied = buyable.filter(({ verdict, rank }) => verdict === top.verdict && rank === top.rank)
  const costs = known(tied, ({ costPerPassUsd }) => costPerPassUsd).map((cost) =>
    Number(cost.toPrecision(12)),
  )
  const byCost = costs.length === tied.length && new Set(costs).size > 1
  const first = (byCost && tied[costs.indexOf(Math.min(...costs))]) || top
  return { first, level: tied.filter((each) => each !== first), byCost }
}
