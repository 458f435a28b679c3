import { meanOrNull } from '#core/lib/statistics/statistics.ts'
import {
  type Candidate,
  type Comparison,
  FEWEST_TASKS,
  type Leaderboard,
  type Standing,
} from '#shared/model/leaderboard.ts'
import { settled } from '#shared/text/display.ts'
import { meanBounds, overTasks } from './bounds.ts'
import { breakDown, publicGaps } from './breakdowns.ts'
import { reviewersEstimates } from './corrected.ts'
import { decidePairs, type Rival, turnedRound } from './decide.ts'
import { costIndexAmong } from './measure.ts'
import { powerOf } from './pairs.ts'
import { type PreferenceTally, withPreferences } from './preferences.ts'
import { ranksFrom } from './ranks.ts'
import type { ScoreRow, TaskLabels } from './results.ts'
import { summarise } from './summarise.ts'
import { firstChoice, type VerdictThresholds, verdictOf } from './verdicts.ts'

export interface LeaderboardInput {
  candidates: Candidate[]
  /** A candidate's attempts at each task that it attempted. `null` stands for the traces that name no model. */
  attempts(model: string | null): Iterable<ScoreRow[]>
  /** The comparison's tasks. */
  tasks: Map<number, TaskLabels>
  /** How many of the suite's tasks count, attempted or not. */
  suiteTasks: number
  comparison: Comparison
  thresholds: VerdictThresholds
  caveats: string[]
  preferences: PreferenceTally[]
}

type Entry = Rival & { standing: Standing }

/** Pure, and free of Node, so that a buyer's browser can run it. */
export function buildLeaderboard(input: LeaderboardInput): Leaderboard {
  const { candidates, attempts, tasks, comparison, caveats, preferences } = input
  const entries = candidates.map((each) => entryOf(each, input)).sort(byLowerBound)
  const pairs = decidePairs(entries)

  const ranks = ranksFrom(pairs)
  const ranked = entries.filter(({ standing }) => standing.score !== null)
  for (const { model, standing } of ranked)
    Object.assign(standing, { rank: ranks.best(model), worstRank: ranked.length - ranks.beaten(model) })
  const last = entries.length + 1
  entries.sort((a, b) => (a.standing.rank ?? last) - (b.standing.rank ?? last))

  const costIndex = costIndexAmong(entries.map(({ standing }) => standing))
  const models = entries.map(({ standing }) => ({ ...standing, costIndex: costIndex(standing) }))
  const places = new Map(models.map(({ model }, place) => [model, place]))
  const place = (model: string): number => places.get(model) as number
  return {
    choice: firstChoice(models)?.first.model ?? null,
    comparison,
    models,
    pairs: withPreferences(
      pairs
        .map((pair) => (place(pair.a) < place(pair.b) ? pair : turnedRound(pair)))
        .sort((x, y) => place(x.a) - place(y.a) || place(x.b) - place(y.b)),
      preferences,
    ),
    power: powerOf(entries, FEWEST_TASKS),
    breakdowns: breakDown(entries, tasks),
    publicGaps: publicGaps(entries, tasks),
    unattributed: Array.from(attempts(null), ({ length }) => length).reduce((sum, count) => sum + count, 0),
    caveats,
  }
}

function byLowerBound({ standing: a }: Entry, { standing: b }: Entry): number {
  return (
    settled(b.bounds[0]) - settled(a.bounds[0]) ||
    settled(b.score ?? -1) - settled(a.score ?? -1) ||
    (a.model < b.model ? -1 : 1)
  )
}

function entryOf(candidate: Candidate, { attempts, tasks, suiteTasks, thresholds }: LeaderboardInput): Entry {
  const { model } = candidate
  const { measures, results, byTask, totals } = summarise(model, attempts(model), suiteTasks)
  const score = overTasks(byTask, 'score', tasks.size)
  const bar = overTasks(byTask, 'bar', tasks.size)
  const unattempted = tasks.size - byTask.size
  // A missing attempt is no pass.
  const [passRate] = meanBounds(overTasks(byTask, 'pass', byTask.size))
  const { meanCostUsd, errors, unscored } = measures
  const standing: Standing = {
    ...candidate,
    ...measures,
    costPerPassUsd: meanCostUsd !== null && passRate > 0 ? (100 * meanCostUsd) / passRate : null,
    corrected: totals.isSampled ? reviewersEstimates(() => attempts(model)) : [],
    worstRank: null,
    ...verdictOf({ ...totals, tasksWithResult: measures.tasks, score, bar }, thresholds),
    scripted: totals.isScripted,
    bounds: meanBounds(score),
    passBounds: meanBounds(overTasks(byTask, 'pass', tasks.size)),
    missing: errors + unscored + unattempted,
    toRun: totals.toRerun + unattempted,
    reviewed: totals.reviewed,
    automatic: { score: meanOrNull(totals.automaticScores), passRate: meanOrNull(totals.automaticPasses) },
  }
  return { model, results, byTask, standing }
}
