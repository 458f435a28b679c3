import type { Interval, Leaderboard, Standing } from '#shared/leaderboard.ts'
import type { Status } from '#shared/trace.ts'
import { type Contender, comparePairs } from './pairs.ts'
import { hasSpread, mean, p95, tInterval, wilson } from './statistics.ts'

/** All that analysis needs of a trace. */
export interface ScoreRow {
  task: number
  model: string | null
  status: Status
  score: number | null
  passed: number | null
  metFailure: number
  costUsd: number | null
  latencyMs: number | null
}

export function buildLeaderboard(rows: ScoreRow[], caveats: string[]): Leaderboard {
  const byModel = Map.groupBy(rows, (row) => row.model)
  const entries = [...byModel]
    .flatMap(([model, traces]) => (model === null ? [] : [standingOf(model, traces)]))
    .sort((a, b) => (b.standing.score ?? -1) - (a.standing.score ?? -1) || (a.model < b.model ? -1 : 1))
  const cheapest = Math.min(...entries.flatMap(({ standing }) => standing.meanCostUsd ?? []))
  return {
    models: entries.map(({ standing }) => ({
      ...standing,
      costIndex: costIndex(standing.meanCostUsd, cheapest),
    })),
    pairs: comparePairs(entries),
    unattributed: byModel.get(null)?.length ?? 0,
    caveats,
  }
}

function standingOf(model: string, traces: ScoreRow[]): Contender & { standing: Standing } {
  const counted = traces.filter((trace) => trace.status !== 'error')
  const scored = counted.filter((trace) => trace.score !== null)
  const tasks = [...Map.groupBy(scored, (trace) => trace.task)].map(([task, trials]) => ({
    task,
    trials: trials.length,
    score: mean(trials.map((trial) => trial.score as number)),
    passShare: passShare(trials),
  }))
  const scores = tasks.map((task) => task.score)
  const passing = meanOrNull(tasks.map((task) => task.passShare))
  const stumbled = scored.filter((trace) => trace.metFailure)
  const standing: Standing = {
    model,
    tasks: tasks.length,
    traces: traces.length,
    passed: scored.filter((trace) => trace.passed).length,
    failed: counted.filter((trace) => trace.status === 'failed').length,
    timeouts: counted.filter((trace) => trace.status === 'timeout').length,
    errors: traces.length - counted.length,
    unscored: counted.length - scored.length,
    score: meanOrNull(scores),
    interval: scores.length > 0 ? scoreInterval(scores) : null,
    passRate: meanOrNull(tasks.map((task) => task.passShare * 100)),
    passInterval: passing === null ? null : percent(wilson(passing, tasks.length)),
    recovery: stumbled.length > 0 ? passShare(stumbled) * 100 : null,
    meanCostUsd: meanOrNull(counted.flatMap((trace) => trace.costUsd ?? [])),
    costIndex: null,
    p95LatencyMs: p95(counted.flatMap((trace) => trace.latencyMs ?? [])),
  }
  return { model, standing, results: new Map(tasks.map((task) => [task.task, task])) }
}

/** Wilson's interval assumes the widest spread that scores can have, so it also serves where t would claim certainty. */
function scoreInterval(scores: number[]): Interval {
  if (!hasSpread(scores) || scores.every((score) => score === 0 || score === 100)) {
    return percent(wilson(mean(scores) / 100, scores.length))
  }
  const [low, high] = tInterval(scores)
  return [Math.max(0, low), Math.min(100, high)]
}

function costIndex(cost: number | null, cheapest: number): number | null {
  if (cost === null) return null
  return cost === cheapest ? 100 : (100 * cheapest) / cost
}

function passShare(traces: ScoreRow[]): number {
  return mean(traces.map((trace) => trace.passed ?? 0))
}

function meanOrNull(values: number[]): number | null {
  return values.length > 0 ? mean(values) : null
}

function percent([low, high]: Interval): Interval {
  return [low * 100, high * 100]
}
