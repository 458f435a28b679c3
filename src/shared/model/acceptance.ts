export const ROLES = ['author', 'verifier', 'grader-replicator'] as const
export type Role = (typeof ROLES)[number]

/** The roles that a verification pack can ask for. */
export const CHECKING_ROLES = ['verifier', 'grader-replicator'] as const
export type CheckingRole = (typeof CHECKING_ROLES)[number]

export const ROLE_LABELS: Record<Role, string> = {
  author: 'Author',
  verifier: 'Verifier',
  'grader-replicator': 'Grader-replicator',
}

/** The share of test results, out of 100, on which two environments must agree. */
export const REPLICATION_BAR = 98

/** One identity's latest word on a task, in one role. */
export interface Attestation {
  role: Role
  name: string
  fingerprint: string
  ok: boolean
  /** For a grader-replicator. */
  agreed: number | null
  compared: number | null
  environment: string
  createdAt: string
}

export interface Acceptance {
  accepted: boolean
  /** What it still lacks. */
  reason: string | null
  attestations: Attestation[]
}

export interface Replication {
  ok: boolean
  bar: number
  environment: string
  agreed: number
  compared: number
  /** `null` if nothing was compared. */
  agreement: number | null
  tasks: {
    task: string
    ok: boolean
    agreed: number
    compared: number
    agreement: number
    /** `subject` is a solution or a trace. */
    disagreements: { subject: string; test: string; passedHere: boolean }[]
  }[]
}

export function acceptanceLabel({ accepted }: Pick<Acceptance, 'accepted'>): string {
  return accepted ? 'Accepted' : 'Not independently verified'
}
