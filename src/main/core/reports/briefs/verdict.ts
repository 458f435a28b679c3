import type { Thresholds } from '#shared/model/controls.ts'
import type { Leaderboard, Standing, Verdict } from '#shared/model/leaderboard.ts'
import { NOISE } from '../controls/ranking.ts'

export const LEAST_COVERAGE = 50

export function verdictOf({ score, coverage }: Standing, { recommendAt, pilotAt }: Thresholds): Verdict {
  if (score === null || Number(coverage) < LEAST_COVERAGE) return 'none'
  return score >= recommendAt - NOISE ? 'recommended' : score >= pilotAt - NOISE ? 'pilot' : 'not-ready'
}

export interface FirstChoice {
  first: Standing
  verdict: Verdict
  /** The others of its rank and verdict. */
  level: Standing[]
  byCost: boolean
}

export function choose({ models }: Pick<Leaderboard, 'models'>, thresholds: Thresholds): FirstChoice | null {
  const judged = models.filter((each) => verdictOf(each, thresholds) !== 'none')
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
