import { allOf, known, meanOrNull, p95, wilson } from '#core/lib/statistics/statistics.ts'
import { OUTCOMES, type Outcome } from '#shared/model/grade.ts'
import type { Measures, PassAtK } from '#shared/model/leaderboard.ts'
import { type Contender, percent, type ScoreRow, scoreInterval, type TaskResult } from './results.ts'

const USUAL_K = [1, 2, 3, 5, 10]
// An error may cost a task a repeat, but a pass@k of only a few tasks would be taken for the whole suite's.
const SHARE_OF_TASKS_FOR_K = 0.8

export interface Measured extends Contender {
  measures: Measures
}

/** Takes one candidate's attempts a task at a time, so that none has to be kept. */
export interface Meter {
  add(attempts: ScoreRow[]): void
  read(): Measured
}

/** Takes each trace's score and pass as they are given. Briefs of every format are verified with it. */
export function meterFor(model: string, taskCount: number): Meter {
  const results = new Map<number, TaskResult>()
  const counts = { traces: 0, passed: 0, failed: 0, timeouts: 0, errors: 0, unscored: 0 }
  const outcomes = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Record<Outcome, number>
  const stated = { classes: new Set<string>(), providers: new Set<string>(), versions: new Set<string>() }
  const sums = { cost: 0, priced: 0, stumbled: 0, recovered: 0 }
  const latencies: number[] = []

  function add(attempts: ScoreRow[]): void {
    const result = { trials: 0, score: 0, passes: 0 }
    let total = 0
    for (const trace of attempts) {
      const { status, score, passed } = trace
      counts.traces += 1
      if (typeof trace.class === 'string') stated.classes.add(trace.class)
      if (typeof trace.provider === 'string') stated.providers.add(trace.provider)
      if (typeof trace.modelVersion === 'string') stated.versions.add(trace.modelVersion)
      if (trace.outcome) outcomes[trace.outcome] += 1
      if (status === 'error' && score === null) {
        counts.errors += 1
        continue
      }
      if (status === 'failed') counts.failed += 1
      if (status === 'timeout') counts.timeouts += 1
      if (trace.latencyMs !== null) latencies.push(trace.latencyMs)
      if (trace.costUsd !== null) sums.priced += 1
      sums.cost += trace.costUsd ?? 0
      if (score === null) {
        counts.unscored += 1
        continue
      }
      total += score
      result.trials += 1
      if (passed) result.passes += 1
      if (trace.metFailure) sums.stumbled += 1
      if (trace.metFailure && passed) sums.recovered += 1
    }
    counts.passed += result.passes
    result.score = total / result.trials
    if (result.trials > 0) results.set((attempts[0] as ScoreRow).task, result)
  }

  function read(): Measured {
    const tasks = [...results.values()]
    const scores = tasks.map((task) => task.score)
    const passRate = meanOrNull(tasks.map(({ passes, trials }) => (passes / trials) * 100))
    const meanCostUsd = sums.priced > 0 ? sums.cost / sums.priced : null
    const measures: Measures = {
      model,
      rank: null,
      classes: [...stated.classes].sort(),
      providers: [...stated.providers].sort(),
      versions: [...stated.versions].sort(),
      tasks: tasks.length,
      ...counts,
      score: meanOrNull(scores),
      interval: scores.length > 0 ? scoreInterval(scores) : null,
      passRate,
      passInterval: passRate === null ? null : percent(wilson(passRate / 100, tasks.length)),
      coverage: taskCount > 0 ? (100 * tasks.length) / taskCount : null,
      passAtK: passAtK(tasks),
      recovery: sums.stumbled > 0 ? (100 * sums.recovered) / sums.stumbled : null,
      recoverySamples: sums.stumbled,
      meanCostUsd,
      costIndex: null,
      costPerPassUsd: meanCostUsd !== null && passRate ? (100 * meanCostUsd) / passRate : null,
      p95LatencyMs: p95(latencies),
      latencySamples: latencies.length,
      outcomes,
      corrected: [],
    }
    return { model, measures, results }
  }

  return { add, read }
}

function passAtK(tasks: TaskResult[]): PassAtK[] {
  const counts = new Int32Array(tasks.map(({ trials }) => trials)).sort().reverse()
  const most = counts[Math.ceil(SHARE_OF_TASKS_FOR_K * counts.length) - 1]
  if (most === undefined) return []
  return [...USUAL_K.filter((k) => k < most), most].map((k) => {
    const enough = tasks.filter(({ trials }) => trials >= k)
    let [any, all] = [0, 0]
    for (const { trials, passes } of enough) {
      any += 100 * (1 - allOf(trials, trials - passes, k))
      all += 100 * allOf(trials, passes, k)
    }
    return { k, tasks: enough.length, any: any / enough.length, all: all / enough.length }
  })
}

/** 100 for the cheapest, and less in proportion. */
export function costIndexAmong(all: Measures[]): (own: Measures) => number | null {
  const cheapest = Math.min(...known(all, ({ meanCostUsd }) => meanCostUsd))
  return ({ meanCostUsd: cost }) => (cost === null ? null : cost === cheapest ? 100 : (100 * cheapest) / cost)
}
