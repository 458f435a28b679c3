import type { Json } from './json.ts'

interface Threshold {
  label: string
  fallback: number
  min: number
  max: number
  whole?: boolean
}

/** What a suite may set under `controls`. */
export const THRESHOLDS = {
  recommendAt: { label: 'Verdict: recommend from this score', fallback: 80, min: 0, max: 100 },
  pilotAt: { label: 'Verdict: worth a pilot from this score', fallback: 60, min: 0, max: 100 },
  refreshDays: { label: 'Days between new public tasks', fallback: 31, min: 1, max: 3660, whole: true },
  closePoints: { label: 'Points within which a result is close', fallback: 5, min: 0, max: 100 },
  seeds: { label: 'Seeds that a close result needs', fallback: 3, min: 1, max: 100, whole: true },
  ceiling: { label: 'Score that counts as the ceiling', fallback: 95, min: 1, max: 100 },
  notedShare: { label: "Traces that need a reviewer's note, in %", fallback: 100, min: 0, max: 100 },
  sampleSize: {
    label: 'Or this many traces reviewed at random',
    fallback: 30,
    min: 1,
    max: 100_000,
    whole: true,
  },
  spread: {
    label: 'Spread of scores that a task should give, from 0 to 0.5',
    fallback: 0.22,
    min: 0.01,
    max: 0.5,
  },
  easyUnder: { label: 'Easy is mislabelled under this % passed', fallback: 20, min: 0, max: 100 },
  hardOver: { label: 'Hard is mislabelled over this % passed', fallback: 80, min: 0, max: 100 },
  cliffShare: { label: 'Models that stop at a cliff, in %', fallback: 75, min: 51, max: 100 },
} satisfies Record<string, Threshold>

export type ThresholdName = keyof typeof THRESHOLDS
export type Thresholds = Record<ThresholdName, number>
export const THRESHOLD_NAMES = Object.keys(THRESHOLDS) as ThresholdName[]

/** A suite's `controls` may hold any JSON. What can't be used leaves the default in force, with a warning. */
export function readThresholds(controls: Record<string, Json> = {}): {
  thresholds: Thresholds
  warnings: string[]
} {
  const thresholds = Object.fromEntries(
    THRESHOLD_NAMES.map((name) => [name, THRESHOLDS[name].fallback]),
  ) as Thresholds
  const warnings: string[] = []
  for (const [name, value] of Object.entries(controls)) {
    const fault = thresholdFault(name, value)
    if (fault) warnings.push(`controls.${name} ${fault}, so it has no effect.`)
    else thresholds[name as ThresholdName] = value as number
  }
  if (thresholds.pilotAt > thresholds.recommendAt) {
    if (Object.hasOwn(controls, 'pilotAt'))
      warnings.push(
        `The score for a pilot is above the score for a recommendation, so ${thresholds.recommendAt} is used.`,
      )
    thresholds.pilotAt = thresholds.recommendAt
  }
  return { thresholds, warnings }
}

export function thresholdFault(name: string, value: Json): string | null {
  if (!Object.hasOwn(THRESHOLDS, name)) return `is not one of the thresholds (${THRESHOLD_NAMES.join(', ')})`
  const { min, max, whole }: Threshold = THRESHOLDS[name as ThresholdName]
  const fits =
    typeof value === 'number' && value >= min && value <= max && (!whole || Number.isInteger(value))
  return fits ? null : `must be a ${whole ? 'whole ' : ''}number from ${min} to ${max}`
}

export const CONTROL_LABELS = {
  freshness: 'Freshness',
  leakage: 'Leakage',
  repeats: 'Repeats',
  retirement: 'Retirement',
  provenance: 'Provenance',
  'real-results': 'Real results',
}
export type ControlName = keyof typeof CONTROL_LABELS

export const PROVENANCE_FIELDS = [
  'traceId',
  'createdAt',
  'split',
  'source',
  'modelVersion',
  'runSeed',
  'reviewerNote',
  'retirementStatus',
] as const
export type ProvenanceField = (typeof PROVENANCE_FIELDS)[number]

export function controlState({ met, applies }: Pick<ControlResult, 'met' | 'applies'>): string {
  return applies ? (met ? 'Met' : 'Not met') : 'Does not apply'
}

/** Made of fixed words, counts and thresholds alone, so that an outsider may read it. */
export interface ControlResult {
  name: ControlName
  /** One that does not apply holds nothing back, and is met. */
  met: boolean
  applies: boolean
  summary: string
  /** `null` where it is met. */
  mend: string | null
}

/** The tasks or traces behind a control. Only the custodian sees them. */
export interface Culprits {
  what: string
  kind: 'task' | 'trace'
  ids: string[]
  /** How many more there are, where the list was shortened. */
  unlisted?: number
}

export interface Control extends ControlResult {
  culprits: Culprits[]
}

export interface ControlsReport {
  /** False keeps a brief at Prototype. */
  met: boolean
  controls: Control[]
  thresholds: Thresholds
  warnings: string[]
}
