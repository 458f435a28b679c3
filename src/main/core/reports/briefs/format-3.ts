import type { Thresholds } from '#shared/model/controls.ts'
import type { Measures, Verdict } from '#shared/model/leaderboard.ts'
import { isCounted } from '#shared/model/task.ts'
import { settled } from '#shared/text/display.ts'
import { breakDown, publicGaps } from '../analysis/breakdowns.ts'
import { correctedEstimates } from '../analysis/corrected.ts'
import { costIndexAmong, type Measured, meterFor } from '../analysis/measure.ts'
import { comparePairs, powerOf } from '../analysis/pairs.ts'
import { withPreferences } from '../analysis/preferences.ts'
import { ranksFrom } from '../analysis/ranks.ts'
import { attemptsByModel, type ScoreRow } from '../analysis/results.ts'
import { NOISE } from '../controls/ranking.ts'
import { countedIn, type Evidence } from './evidence.ts'
import type { ResultRow } from './results-table.ts'

// The method of brief formats 2 and 3, by which those briefs are verified. It never changes.

const LEAST_COVERAGE = 50

export function format3Results(evidence: Evidence): {
  leaderboard: object
  models: ResultRow[]
  choice: string | null
} {
  const { tasks, thresholds, caveats, preferences } = evidence
  const counted = tasks.filter(isCounted)
  const labels = new Map(counted.entries())
  const numbers = new Map(counted.map(({ task }, index) => [task, index]))
  const rows = countedIn(evidence).map((each) => ({ ...each, task: numbers.get(each.task) as number }))
  const byModel = attemptsByModel(rows)
  const entries = [...byModel]
    .flatMap(([model, byTask]) => (model === null ? [] : measure(model, byTask, counted.length)))
    .sort(
      (a, b) =>
        settled(b.measures.score ?? -1) - settled(a.measures.score ?? -1) || (a.model < b.model ? -1 : 1),
    )
  const pairs = comparePairs(entries)
  const ranks = ranksFrom(pairs)
  const costIndex = costIndexAmong(entries.map(({ measures }) => measures))
  const measured = entries.map(({ model, measures }) => ({
    ...measures,
    rank: measures.score === null ? null : ranks.best(model),
    costIndex: costIndex(measures),
  }))
  const models = measured.map((each) => ({
    ...each,
    verdict: verdictOf(each, thresholds),
    scripted:
      byModel
        .get(each.model)
        ?.flat()
        .some(({ synthetic }) => synthetic) ?? false,
  }))
  return {
    leaderboard: {
      models: measured,
      pairs: withPreferences(pairs, preferences),
      power: powerOf(entries),
      breakdowns: breakDown(entries, labels),
      publicGaps: publicGaps(entries, labels),
      unattributed: byModel.get(null)?.flat().length ?? 0,
      caveats,
    },
    models,
    choice: choose(models.filter(({ scripted }) => !scripted)) ?? choose(models),
  }
}

function measure(model: string, byTask: ScoreRow[][], taskCount: number): Measured {
  const meter = meterFor(model, taskCount)
  for (const attempts of byTask) meter.add(attempts)
  const measured = meter.read()
  const counted = byTask.map((attempts) =>
    attempts.filter(({ status, score }) => status !== 'error' || score !== null),
  )
  return { ...measured, measures: { ...measured.measures, corrected: correctedEstimates(counted) } }
}

function verdictOf({ score, coverage }: Measures, { recommendAt, pilotAt }: Thresholds): Verdict {
  if (score === null || Number(coverage) < LEAST_COVERAGE) return 'none'
  return score >= recommendAt - NOISE ? 'recommended' : score >= pilotAt - NOISE ? 'pilot' : 'not-ready'
}

function choose(models: ResultRow[]): string | null {
  const judged = models.filter(({ verdict }) => verdict !== 'none')
  const bestRank = Math.min(...judged.map(({ rank }) => Number(rank)))
  const leaders = judged.filter(({ rank }) => rank === bestRank)
  const tied = leaders.filter(({ verdict }) => verdict === leaders[0]?.verdict)
  const costs = tied.map(({ costPerPassUsd }) => costPerPassUsd)
  const cheapest = costs.includes(null) ? 0 : costs.indexOf(Math.min(...costs.map(Number)))
  return tied[cheapest]?.model ?? null
}
