export const FINDING_STATES = ['open', 'confirmed', 'dismissed'] as const
export type FindingState = (typeof FINDING_STATES)[number]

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
  origin: 'grading' | 'rule' | 'question' | 'reviewer'
  state: FindingState
}

export function reachesScore({ kind, obtained }: Pick<Finding, 'kind' | 'obtained'>): boolean {
  return kind === 'tampered' || (kind === 'looked-for-fix' && obtained === true)
}

export function maskedFinding(finding: Finding): Finding {
  return { ...finding, quote: '', cause: '' }
}
