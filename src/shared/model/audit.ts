import type { Split } from './task.ts'
import type { Status } from './trace.ts'

export const FACTORS = {
  determinism: { label: 'Determinism', weight: 26 },
  discrimination: { label: 'Discrimination', weight: 22 },
  seal: { label: 'Seal', weight: 18 },
  specificity: { label: 'Specificity', weight: 16 },
  reproducibility: { label: 'Reproducibility', weight: 10 },
  budget: { label: 'Budget', weight: 8 },
}
export type FactorName = keyof typeof FACTORS
export const FACTOR_NAMES = Object.keys(FACTORS) as FactorName[]

export interface Factor {
  /** From 0 to 100, or `null` where it can't be measured. */
  score: number | null
  weight: number
  reason: string
}

/** The weighted mean of the factors that are known. */
export function qualityOf(factors: Pick<Factor, 'score' | 'weight'>[]): number | null {
  const known = factors.filter(({ score }) => score !== null)
  const weight = known.reduce((sum, each) => sum + each.weight, 0)
  return weight > 0 ? known.reduce((sum, each) => sum + Number(each.score) * each.weight, 0) / weight : null
}

export const FINDING_LABELS = {
  mislabelled: 'Wrong difficulty',
  cliff: 'All stop at one step',
  ceiling: 'Too easy',
  'failed-check': 'Failed its check',
  'none-pass': 'No model passes',
  'failures-agree': 'Failures agree',
  flaky: 'Flaky',
  'at-fault': 'Task at fault',
  circulated: 'Seen outside',
  'provider-errors': 'Provider errors',
  'broken-seal': 'Broken seal',
  'labels-out-of-order': 'Labels out of order',
}

export interface AuditFinding {
  kind: keyof typeof FINDING_LABELS
  message: string
}

export const DECISIONS = ['keep', 'revise', 'relabel', 'retire'] as const
export type DecisionKind = (typeof DECISIONS)[number]

export interface TaskDecision {
  decision: DecisionKind
  /** `null` while a holdout is masked. */
  reason: string | null
  decider: string
  version: number
  createdAt: string
}

export interface TaskAudit {
  task: string
  split: Split
  difficulty: string | null
  quality: number | null
  /** The weight, out of 100, of the factors that the quality rests on. */
  measured: number
  factors: Record<FactorName, Factor>
  /** `null` where no known factor falls short. */
  weakest: FactorName | null
  verdict: string
  advice: string
  findings: AuditFinding[]
  /** Which traces the figures rest on. */
  basis: string
  /** Why it has no part in any score. */
  uncounted: string | null
  decision: DecisionKind | null
}

export interface SuiteAudit {
  tasks: TaskAudit[]
  findings: AuditFinding[]
}

export interface RankedTrace {
  /** Equal scores share one. A trace without a score has none. */
  rank: number | null
  traceId: string
  model: string | null
  status: Status
  score: number | null
  passed: boolean | null
  runSeed: number | null
  taskVersion: number
  /** It answered an earlier version, so it has no score. */
  earlier?: boolean
}

export const STRONG_MODELS = 3

/** A task before its last revision against after it. */
export interface RevisionComparison {
  version: number
  models: { model: string; strong: boolean; before: number | null; after: number | null }[]
  /** Whether enough strong models have a score on both sides. */
  complete: boolean
  summary: string
}

export interface TaskAuditDetail extends TaskAudit {
  traces: RankedTrace[]
  /** Newest first. */
  decisions: TaskDecision[]
  /** `null` for a task that was never revised. */
  revision: RevisionComparison | null
}
