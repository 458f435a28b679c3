import type { Outcome } from './grade.ts'

export type Interval = [low: number, high: number]

export type Verdict = 'recommended' | 'pilot' | 'not-ready' | 'none'

/** One model's row. Scores and rates run from 0 to 100; what wasn't measured is `null`. */
export interface Standing {
  model: string
  /** One more than the number of models that beat it, or beat one of those, by more than chance explains. `null` without a score. */
  rank: number | null
  /** Each value that its traces state. */
  classes: string[]
  providers: string[]
  versions: string[]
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
  /** The share of the suite's counted tasks on which it has a score. */
  coverage: number | null
  passAtK: PassAtK[]
  recovery: number | null
  recoverySamples: number
  meanCostUsd: number | null
  costIndex: number | null
  costPerPassUsd: number | null
  p95LatencyMs: number | null
  latencySamples: number
  /** Its graded traces, by outcome. */
  outcomes: Record<Outcome, number>
  corrected: Corrected[]
}

export interface PassAtK {
  k: number
  /** Those with at least `k` scored traces. */
  tasks: number
  /** The chance that any of `k` tries passes (pass@k), and that all do (pass^k). */
  any: number
  all: number
}

/** What a random sample of reviews says that the judge's figure should be, on the tasks that a judge scored. */
export interface Corrected {
  of: 'score' | 'pass rate'
  byJudge: number
  estimate: number
  interval: Interval
  tasks: number
  reviewedTasks: number
}

/** What a comparison of two neighbours could show, at the 5% level and four times in five. */
export interface Power {
  tasks: number
  detectableGap: number
  smallerGaps: { gap: number; tasks: number }[]
}

export const DIMENSIONS = ['split', 'difficulty', 'category', 'domain'] as const
export type Dimension = (typeof DIMENSIONS)[number]

export interface Breakdown {
  dimension: Dimension
  /** `null` for the tasks that don't state it. */
  value: string | null
  tasks: number
  /** In the leaderboard's order. */
  models: Pick<Standing, 'model' | 'tasks' | 'score' | 'interval'>[]
}

/** By how many points a model's lead over the others is greater on public tasks than on holdouts. */
export interface PublicGap {
  model: string
  gap: number
  /** One-sided, before correction. */
  p: number
  flagged: boolean
}

/** Model `a` against model `b`, on the tasks where both have a score. */
export interface Pair {
  a: string
  b: string
  tasks: number
  /** The tasks on which `a` scored higher, and those on which `b` did. */
  wins: number
  losses: number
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
  /** `null` until two models differ on shared tasks. */
  power: Power | null
  breakdowns: Breakdown[]
  publicGaps: PublicGap[]
  /** Traces that name no model. They may come from several, so they aren't ranked. */
  unattributed: number
  /** What a reader must know before trusting the figures. */
  caveats: string[]
}
