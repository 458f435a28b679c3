import type { Outcome } from './grade.ts'
import type { Split } from './task.ts'

export type Interval = [low: number, high: number]

export type Verdict = 'recommended' | 'pilot' | 'not-ready' | 'none'

/** What keeps a candidate from a better verdict. */
export type VerdictLimit = 'few-tasks' | 'missing' | 'score' | 'pass-rate' | 'interval' | 'tampering'

/** No verdict is given, and no pair is decided, on fewer tasks. */
export const FEWEST_TASKS = 10

/** One thing that a buyer could buy: a model at one version, with its settings and its agent's version. */
export interface Candidate {
  /** Its traces' model, and what tells it from the other candidates of that model. */
  model: string
  /** Its traces' model alone. */
  name: string
  /** A later version has taken over its name. */
  replaced: boolean
}

/** One candidate's row. */
export interface Standing extends Candidate, Measures {
  /** The lowest rank that the decided pairs leave open. */
  worstRank: number | null
  verdict: Verdict
  limitedBy: VerdictLimit | null
  /** Any of its traces is scripted or synthetic. */
  scripted: boolean
  /** The score with every missing result at 0, and at 100. */
  bounds: Interval
  passBounds: Interval
  /** Its attempts without a result, and the comparison's tasks that it has not attempted. */
  missing: number
  /** Of those, how many a run would supply. The others await a judge, a reviewer or scoring. */
  toRun: number
  /** How many of its traces a reviewer has graded. */
  reviewed: number
  /** Without reviewers and findings. */
  automatic: { score: number | null; passRate: number | null }
}

/** What a candidate's traces measure. Scores and rates run from 0 to 100; what wasn't measured is `null`. */
export interface Measures {
  model: string
  /** One more than the number of models that beat it, or beat one of those, by more than chance explains. `null` without a score. */
  rank: number | null
  /** Each value that its traces state. */
  classes: string[]
  providers: string[]
  versions: string[]
  /** Tasks with a result. Means and intervals count these. */
  tasks: number
  traces: number
  passed: number
  /** Traces by status, apart from `completed`. `errors` and `unscored` are those without a result. */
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

/** What a random sample of reviews says that reviewers would make of every trace. */
export interface Corrected {
  of: 'score' | 'pass rate'
  /** The figure without reviewers. `null` where nothing else scores the traces. */
  byJudge: number | null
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

/** Model `a` against model `b`, on the tasks where both have a result. */
export interface TestedPair {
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
  decided: boolean
  /** Reviewers' side-by-side choices between the two. Absent where there are none. */
  preferences?: Preferences
}

/** Why a pair is not decided. */
export type Doubt = 'few-tasks' | 'chance' | 'missing' | 'uneven-review'

export interface Pair extends TestedPair {
  /** After Holm's correction for the number of pairs. `null` where it shares too few tasks to be tested. */
  correctedP: number | null
  doubt: Doubt | null
}

export interface Preferences {
  a: number
  b: number
  equal: number
}

/** How a comparison was narrowed. It names no model that was left out. */
export interface Narrowing {
  byModel: boolean
  split: Split | null
  runs: number[]
  since: string | null
  shared: boolean
  modelsLeftOut: number
  tracesLeftOut: number
}

/** What a leaderboard or a brief covers. */
export interface Comparison {
  /** Those that any of its candidates was set, and those that all were. */
  tasks: number
  sharedTasks: number
  narrowed: Narrowing | null
  /** Traces that count as nothing: answers to an earlier version of a task, and those that newer traces replaced. */
  setAside: { earlier: number; rerun: number; rollover: number }
}

export interface Leaderboard {
  /** The first choice's `model`. */
  choice: string | null
  comparison: Comparison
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

type Ranked = Pick<Standing, 'rank'> & Partial<Pick<Standing, 'worstRank'>>

/** Whether a rank is a model's own, is shared by models that all stand alike, or is one end of a range. */
export function rankKind({ rank, worstRank }: Ranked, models: Ranked[]): 'own' | 'shared' | 'range' {
  const level = models.filter((each) => each.rank === rank)
  const end = Number(rank) + level.length - 1
  if (worstRank === rank || level.every((each) => (each.worstRank ?? end) === end))
    return level.length > 1 && worstRank !== rank ? 'shared' : 'own'
  return 'range'
}
