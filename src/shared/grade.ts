export const OUTCOMES = ['accepted', 'accepted-with-review', 'partial', 'rejected'] as const
export type Outcome = (typeof OUTCOMES)[number]

export const OUTCOME_LABELS: Record<Outcome, string> = {
  accepted: 'Accepted',
  'accepted-with-review': 'Accepted with review',
  partial: 'Partial',
  rejected: 'Rejected',
}

export const MAX_NOTE_LENGTH = 100_000

export interface Grade {
  reviewer: string
  outcome: Outcome
  note: string | null
  forBuyer: boolean
  createdAt: string
  /** False once the same reviewer has appended a revision. */
  current: boolean
}

/** A grade that is being written. It is kept in the vault so that a lock or a crash doesn't lose it. */
export interface GradeDraft {
  outcome: Outcome | null
  note: string
  forBuyer: boolean
}
