import { mean, meanOrNull } from '#core/lib/statistics/statistics.ts'
import { type Count, countOf, isFault } from '#shared/model/counting.ts'
import {
  type Candidate,
  type Comparison,
  FEWEST_TASKS,
  type Leaderboard,
  type Standing,
} from '#shared/model/leaderboard.ts'
import { settled } from '#shared/text/display.ts'
import { boundsByTask, meanBounds, overTasks } from './bounds.ts'
import { breakDown, publicGaps } from './breakdowns.ts'
import { reviewersEstimates } from './corrected.ts'
import { decidePairs, type Rival, turnedRound } from './decide.ts'
import { costIndexAmong, measure } from './measure.ts'
import { powerOf } from './pairs.ts'
import { type PreferenceTally, withPreferences } from './preferences.ts'
import { ranksFrom } from './ranks.ts'
import { asCounted, automaticCount, type ScoreRow, type TaskLabels } from './results.ts'
import { firstChoice, type VerdictThresholds, verdictOf } from './verdicts.ts'

export interface LeaderboardInput {
  candidates: Candidate[]
  /** The comparison's traces. Each one's `model` is a candidate's, or `null`. */
  rows: ScoreRow[]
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
  const { candidates, rows, tasks, comparison, caveats, preferences } = input
  const byModel = Map.groupBy(rows, ({ model }) => model)
  const entries = candidates
    .map((each) => entryOf(each, byModel.get(each.model) ?? [], input))
    .sort(byLowerBound)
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
    unattributed: byModel.get(null)?.length ?? 0,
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

function entryOf(
  candidate: Candidate,
  traces: ScoreRow[],
  { tasks, suiteTasks, thresholds }: LeaderboardInput,
): Entry {
  const { model, measures, results } = measure(candidate.model, traces.map(asCounted), suiteTasks)
  const byTask = boundsByTask(traces)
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
    corrected: reviewersEstimates(traces),
    worstRank: null,
    ...verdictOf({ traces, tasksWithResult: measures.tasks, score, bar }, thresholds),
    scripted: traces.some(({ synthetic }) => synthetic),
    bounds: meanBounds(score),
    passBounds: meanBounds(overTasks(byTask, 'pass', tasks.size)),
    missing: errors + unscored + unattempted,
    toRun: traces.filter(needsRerun).length + unattempted,
    reviewed: traces.filter(({ review }) => review).length,
    automatic: automaticFigures(traces),
  }
  return { model, results, byTask, standing }
}

/** Whether its result is missing for a fault, which another attempt would make up for. */
export function needsRerun(trace: ScoreRow): boolean {
  return isFault(trace) && ['fault', 'off-pin'].includes(countOf(trace).countedAs)
}

function automaticFigures(traces: ScoreRow[]): Standing['automatic'] {
  const tasks = [...Map.groupBy(traces, ({ task }) => task).values()]
    .map((attempts) => attempts.map(automaticCount).filter(({ score }) => score !== null))
    .filter(({ length }) => length > 0)
  const overAll = (figure: (count: Count) => number): number | null =>
    meanOrNull(tasks.map((counts) => mean(counts.map(figure))))
  return {
    score: overAll(({ score }) => Number(score)),
    passRate: overAll(({ passed }) => 100 * Number(passed)),
  }
}
