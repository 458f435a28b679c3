import { compare } from '#core/reports/analysis/comparison.ts'
import { buildLeaderboard } from '#core/reports/analysis/leaderboard.ts'

export const times = (count: number, make) => new Array(count).fill(0).map((_, index) => make(index))

/** A trace as the vault would give it to the analysis. Simulations make millions, and spreading is slow. */
export function row(model, task, score, more = undefined) {
  const trace = {
    model,
    task,
    score,
    passed: score === null ? null : score === 100,
    status: 'completed',
    metFailure: false,
    costUsd: null,
    latencyMs: null,
    modelVersion: null,
    settings: null,
    agent: null,
    earlier: false,
    run: null,
    log: null,
    runSeed: null,
    epoch: null,
    attemptedAt: null,
    period: 0,
    datedPeriod: 0,
  }
  return Object.assign(trace, more)
}

export const errored = (trace) => ({
  ...trace,
  status: 'error',
  score: null,
  passed: null,
  automatic: undefined,
})

/** Without `labels`, the suite's tasks are those of the rows. */
export function boardOf(rows, { labels, only = {}, completes = new Map() } = {}) {
  const tasks =
    labels ??
    new Map([...new Set(rows.map(({ task }) => task))].sort((a, b) => a - b).map((task) => [task, {}]))
  const table = {
    places: [...rows.keys()],
    taskAt: (place) => rows[place].task,
    rowAt: (place) => rows[place],
  }
  return buildLeaderboard({
    ...compare({ tasks, table, completes, planned: new Map() }, only),
    suiteTasks: tasks.size,
    thresholds: { recommendAt: 80, pilotAt: 60 },
    caveats: [],
    preferences: [],
  })
}

/** Numbers from 0 to 1 that the same seed repeats. */
export function seededRandom(seed: number) {
  let state = seed
  return () => {
    state = (state * 48_271) % 2_147_483_647
    return state / 2_147_483_647
  }
}
