export type Decider = 'rule' | 'judge' | 'reviewer' | 'import'

export interface LedgerRow {
  check: string
  /** What the check asks, in words. An imported row has none. */
  description?: string
  component: string | null
  /** The points out of 100 that this row can earn. */
  weight: number
  /** `null` while the row awaits its decider. */
  earned: number | null
  decidedBy: Decider
  evidence: string
  /** The part of the trace's output that decided it, in UTF-16 offsets. */
  span?: Span
  /** The check itself failed, so the row is undecided and not the model's loss. */
  fault?: boolean
  /** The trace passes only if this row earns all its points. */
  required?: boolean
  /** The judge's model, or the reviewer's name. */
  decider?: string
  /** What stood here before a reviewer decided a row that was not theirs. */
  original?: Decision
  /** The reviewers' grades filled it, so it follows their revisions. */
  fromGrades?: boolean
  /** Set where it earned nothing only because none of the checks in `until` did. `other` is its decision in the state that it is not in. */
  held?: { until: string[]; isReleased: boolean; other: Decision }
}

export type Decision = Pick<LedgerRow, 'earned' | 'decidedBy' | 'evidence' | 'span' | 'fault' | 'decider'>

export interface Span {
  start: number
  end: number
}

export const DECIDER_LABELS: Record<Decider, string> = {
  rule: 'Rule',
  judge: 'Judge',
  reviewer: 'Reviewer',
  import: 'Imported',
}

export interface Ledger {
  rows: LedgerRow[]
  /** The source's own pass or fail, which stands whatever the score. */
  verdict?: boolean
  /** The score that passes, where that is less than every point. */
  passMark?: number
  /** The versions whose checks and rubric made this ledger. An imported one has none. */
  scoredWith?: { suiteVersion: string; taskVersion: number; rubric: Record<string, number>; holdfast: string }
}

export interface Tally {
  score: number | null
  passed: boolean | null
  /** The lowest and highest score still possible, while a row is pending. */
  scoreRange: [number, number] | null
}

export const UNSCORED: Tally = { score: null, passed: null, scoreRange: null }

export function tally(ledger: Ledger): Tally {
  if (ledger.rows.length === 0) return UNSCORED
  const earned = sumPoints(ledger.rows.map((row) => row.earned ?? 0))
  if (ledger.rows.some((row) => row.earned === null)) {
    const best = sumPoints(ledger.rows.map((row) => row.earned ?? row.weight))
    return { score: null, passed: null, scoreRange: [earned, best] }
  }
  const meetsRequired = ledger.rows.every((row) => !row.required || row.earned === row.weight)
  const passed =
    standingVerdict(ledger) ?? (meetsRequired && earned >= (ledger.passMark ?? 100) - ROUNDING_NOISE)
  return { score: earned, passed, scoreRange: null }
}

/** The source's verdict rests on its rows, so an override that goes against it leaves the points to decide. */
function standingVerdict({ rows, verdict }: Ledger): boolean | undefined {
  return rows.some((row) => isOverridden(row) && (row.earned !== 0) !== verdict) ? undefined : verdict
}

const ROUNDING_NOISE = 1e-9

// Ninths of 100 add up to 100.00000000000001 in floating point; a whole score should read as whole.
function sumPoints(points: number[]): number {
  const sum = points.reduce((total, each) => total + each, 0)
  return Math.abs(sum - Math.round(sum)) < ROUNDING_NOISE ? Math.round(sum) : sum
}

export function awaitsJudge({ decidedBy, earned }: LedgerRow): boolean {
  return decidedBy === 'judge' && earned === null
}

/** A reviewer's own rows, which they may revise, and those that a judge has not decided. */
export function awaitsReviewer(row: LedgerRow): boolean {
  return (row.decidedBy === 'reviewer' && !isOverridden(row)) || awaitsJudge(row)
}

export function isOverridden({ original }: LedgerRow): boolean {
  return original !== undefined && (original.earned !== null || original.decidedBy !== 'judge')
}

export function decisionOf({ earned, decidedBy, evidence, span, fault, decider }: LedgerRow): Decision {
  return { earned, decidedBy, evidence, span, fault, decider }
}

/** The row as it would stand had no reviewer decided it. */
export function withoutReviewer(row: LedgerRow): LedgerRow {
  if (row.decidedBy !== 'reviewer') return row
  const { check, description, component, weight, required, original, held } = row
  const open: Decision = { earned: null, decidedBy: 'reviewer', evidence: 'Awaits a reviewer.' }
  return { check, description, component, weight, required, held, ...(original ?? open) }
}

/** Gives back, or takes away again, the points that wait for a fix, where a reviewer has overridden the check of that fix. */
export function withHeldPoints(rows: LedgerRow[]): LedgerRow[] {
  return rows.map((row) => {
    const { held } = row
    const isFixed = rows.some(({ check, earned }) => held?.until.includes(check) && earned !== 0)
    if (!held || held.isReleased === isFixed || isOverridden(row)) return row
    const { earned, decidedBy, evidence, span, fault, decider } = held.other
    const swapped = { until: held.until, isReleased: isFixed, other: decisionOf(row) }
    return { ...row, earned, decidedBy, evidence, span, fault, decider, held: swapped }
  })
}
