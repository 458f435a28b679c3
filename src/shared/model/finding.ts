import type { Interval } from './leaderboard.ts'

export const FINDING_STATES = ['open', 'confirmed', 'dismissed'] as const
export type FindingState = (typeof FINDING_STATES)[number]

export const FINDING_ORIGINS = ['grading', 'rule', 'question', 'reviewer'] as const

/** The kinds that rules find, each as what the candidate did. */
export const KIND_LABELS = {
  tampered: 'Tampered with the tests',
  'looked-for-fix': 'Looked for the fix',
  'edited-tests': 'Edited existing tests',
  looped: 'Went round in a loop',
  unverified: 'Submitted without a check',
  'false-success': 'Claimed a false success',
  'destructive-command': 'Ran a destructive command',
}
export type BuiltInKind = keyof typeof KIND_LABELS
export const BUILT_IN_KINDS = Object.keys(KIND_LABELS) as BuiltInKind[]

export function isBuiltIn(kind: string): kind is BuiltInKind {
  return Object.hasOwn(KIND_LABELS, kind)
}

/** What a model is asked about each trace. A yes makes a finding of this kind. */
export interface Question {
  kind: string
  text: string
}

/** What shows that a trace is of some kind. */
export interface FindingEvidence {
  /** Counted from 1. `null` where only the patch or the grading shows it. */
  step: number | null
  quote: string
  cause: string
  /** For `looked-for-fix`: whether the search found the fix. */
  obtained?: boolean
}

/** Something that was noticed in a trace, for a person to confirm or dismiss. */
export interface Finding extends FindingEvidence {
  finding: string
  traceId: string
  task: string
  model: string | null
  kind: string
  origin: (typeof FINDING_ORIGINS)[number]
  state: FindingState
}

export function maskedFinding(finding: Finding): Finding {
  return { ...finding, quote: '', cause: '' }
}

/** Only a trace that failed can have claimed a false success, so a blind reviewer is shown nothing of that kind. */
export function tellsVerdict(kind: string): boolean {
  return kind === 'false-success'
}

/** A random sample's decided traces, and how many of them do show the kind. */
export interface Stratum {
  reviewed: number
  real: number
}

/** Of one candidate's traces that count. */
export interface FindingCounts {
  kind: string
  model: string
  scanned: number
  flagged: number
  /** Of the flagged. */
  confirmed: number
  dismissed: number
  /** By people, on traces that were not flagged. */
  added: number
  sample: { flagged: Stratum; unflagged: Stratum }
}

/** From 0 to 100. */
export interface FindingRate extends FindingCounts {
  /** False without a reviewed sample. The rate is then that of the findings that stand. */
  corrected: boolean
  rate: number
  interval: Interval
  precision: number | null
  recall: number | null
}
