import type { Thresholds } from '#shared/model/controls.ts'
import type { Leaderboard, Standing } from '#shared/model/leaderboard.ts'
import { NOISE } from '../../controls/ranking.ts'

export type Verdict = 'Recommended' | 'Worth a pilot' | 'Not ready' | 'No verdict'

const LEAST_COVERAGE = 50

export function verdictOf({ score, coverage }: Standing, { recommendAt, pilotAt }: Thresholds): Verdict {
  if (score === null || Number(coverage) < LEAST_COVERAGE) return 'No verdict'
  return score >= recommendAt - NOISE
    ? 'Recommended'
    : score >= pilotAt - NOISE
      ? 'Worth a pilot'
      : 'Not ready'
}

export interface Choice {
  first: Standing
  verdict: Verdict
  /** The others of its rank and verdict. */
  level: Standing[]
  byCost: boolean
}

export function choose({ models }: Pick<Leaderboard, 'models'>, thresholds: Thresholds): Choice | null {
  const judged = models.filter((each) => verdictOf(each, thresholds) !== 'No verdict')
  const bestRank = Math.min(...judged.map(({ rank }) => Number(rank)))
  const leaders = judged.filter(({ rank }) => rank === bestRank)
  const [top] = leaders
  if (!top) return null
  const verdict = verdictOf(top, thresholds)
  const tied = leaders.filter((each) => verdictOf(each, thresholds) === verdict)
  const costs = tied.map(({ costPerPassUsd }) => costPerPassUsd)
  const byCost = !costs.includes(null) && new Set(costs).size > 1
  const first = (byCost && tied[costs.indexOf(Math.min(...costs.map(Number)))]) || top
  return { first, verdict, level: tied.filter((each) => each !== first), byCost }
}

export function verdictRules({ recommendAt, pilotAt }: Thresholds): string {
  return (
    `The rules: an unrounded score of ${recommendAt} or more is Recommended, ${pilotAt} or more is Worth a pilot, and less is Not ready. ` +
    `A model scored on under ${LEAST_COVERAGE}% of the tasks gets no verdict. Models that can't be told apart share a rank (=). ` +
    'Among the real models of the best rank and verdict, the first choice is the cheapest for each passed task if all have a price, and otherwise the highest score.'
  )
}
