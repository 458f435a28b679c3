export type Interval = [low: number, high: number]

/** One model's row. Scores and rates run from 0 to 100; what wasn't measured is `null`. */
export interface Standing {
  model: string
  /** Tasks with at least one scored trace. Means and intervals count these. */
  tasks: number
  traces: number
  passed: number
  /** Traces by status, apart from `completed`. Only errors are left out of the score. */
  failed: number
  timeouts: number
  errors: number
  unscored: number
  score: number | null
  interval: Interval | null
  passRate: number | null
  passInterval: Interval | null
  recovery: number | null
  meanCostUsd: number | null
  costIndex: number | null
  p95LatencyMs: number | null
}

/** Model `a` against model `b`, on the tasks where both have a score. */
export interface Pair {
  a: string
  b: string
  tasks: number
  test: 'mcnemar' | 'paired-t' | 'sign' | null
  difference: number | null
  interval: Interval | null
  /** Before correction for multiple pairs. */
  p: number | null
  /** After Holm's correction, at the 5% level. */
  decided: boolean
  /** Reviewers' side-by-side choices between the two. Absent where there are none. */
  preferences?: Preferences
}

export interface Preferences {
  a: number
  b: number
  equal: number
}

export interface Leaderboard {
  models: Standing[]
  pairs: Pair[]
  /** Traces that name no model. They may come from several, so they aren't ranked. */
  unattributed: number
  /** What a reader must know before trusting the figures. */
  caveats: string[]
}
