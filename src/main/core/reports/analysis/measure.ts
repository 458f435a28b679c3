import { allOf, known, mean, meanOrNull, p95, wilson } from '#core/lib/statistics/statistics.ts'
import { OUTCOMES, type Outcome } from '#shared/model/grade.ts'
import type { Measures, PassAtK } from '#shared/model/leaderboard.ts'
import { correctedEstimates } from './corrected.ts'
import { type Contender, percent, type ScoreRow, scoreInterval, type TaskResult } from './results.ts'

const USUAL_K = [1, 2, 3, 5, 10]
// An error may cost a task a repeat, but a pass@k of only a few tasks would be taken for the whole suite's.
const SHARE_OF_TASKS_FOR_K = 0.8

export interface Measured extends Contender {
  measures: Measures
}

/** Takes each trace's score and pass as they are given. Briefs of every format are verified with it. */
export function measure(model: string, traces: ScoreRow[], taskCount: number): Measured {
  const counted = traces.filter((trace) => trace.status !== 'error' || trace.score !== null)
  const scored = counted.filter((trace) => trace.score !== null)
  const results = new Map(
    [...Map.groupBy(scored, (trace) => trace.task)].map(([task, trials]) => [task, resultOf(trials)]),
  )
  const tasks = [...results.values()]
  const scores = tasks.map((task) => task.score)
  const passRate = meanOrNull(tasks.map(({ passes, trials }) => (passes / trials) * 100))
  const stumbled = scored.filter((trace) => trace.metFailure)
  const latencies = known(counted, (trace) => trace.latencyMs)
  const meanCostUsd = meanOrNull(known(counted, (trace) => trace.costUsd))
  const stated = (field: 'class' | 'provider' | 'modelVersion'): string[] =>
    [...new Set(known(traces, (trace) => trace[field]))].sort()
  const graded = known(traces, (trace) => trace.outcome)
  const outcomes = OUTCOMES.map((outcome) => [outcome, graded.filter((each) => each === outcome).length])
  const measures: Measures = {
    model,
    rank: null,
    classes: stated('class'),
    providers: stated('provider'),
    versions: stated('modelVersion'),
    tasks: tasks.length,
    traces: traces.length,
    passed: scored.filter((trace) => trace.passed).length,
    failed: counted.filter((trace) => trace.status === 'failed').length,
    timeouts: counted.filter((trace) => trace.status === 'timeout').length,
    errors: traces.length - counted.length,
    unscored: counted.length - scored.length,
    score: meanOrNull(scores),
    interval: scores.length > 0 ? scoreInterval(scores) : null,
    passRate,
    passInterval: passRate === null ? null : percent(wilson(passRate / 100, tasks.length)),
    coverage: taskCount > 0 ? (100 * tasks.length) / taskCount : null,
    passAtK: passAtK(tasks),
    recovery: meanOrNull(stumbled.map((trace) => (trace.passed ? 100 : 0))),
    recoverySamples: stumbled.length,
    meanCostUsd,
    costIndex: null,
    costPerPassUsd: meanCostUsd !== null && passRate ? (100 * meanCostUsd) / passRate : null,
    p95LatencyMs: p95(latencies),
    latencySamples: latencies.length,
    outcomes: Object.fromEntries(outcomes) as Record<Outcome, number>,
    corrected: correctedEstimates(counted),
  }
  return { model, measures, results }
}

function resultOf(trials: ScoreRow[]): TaskResult {
  return {
    trials: trials.length,
    score: mean(trials.map((trial) => trial.score as number)),
    passes: trials.filter((trial) => trial.passed).length,
  }
}

function passAtK(tasks: TaskResult[]): PassAtK[] {
  const counts = tasks.map(({ trials }) => trials).sort((a, b) => b - a)
  const most = counts[Math.ceil(SHARE_OF_TASKS_FOR_K * counts.length) - 1]
  if (most === undefined) return []
  return [...USUAL_K.filter((k) => k < most), most].map((k) => {
    const enough = tasks.filter(({ trials }) => trials >= k)
    return {
      k,
      tasks: enough.length,
      any: mean(enough.map(({ trials, passes }) => 100 * (1 - allOf(trials, trials - passes, k)))),
      all: mean(enough.map(({ trials, passes }) => 100 * allOf(trials, passes, k))),
    }
  })
}

/** 100 for the cheapest, and less in proportion. */
export function costIndexAmong(all: Measures[]): (own: Measures) => number | null {
  const cheapest = Math.min(...known(all, ({ meanCostUsd }) => meanCostUsd))
  return ({ meanCostUsd: cost }) => (cost === null ? null : cost === cheapest ? 100 : (100 * cheapest) / cost)
}
