import type { Coding } from './coding.ts'
import type { Json } from './json.ts'

export const SPLITS = ['public', 'holdout'] as const
export type Split = (typeof SPLITS)[number]

export const SAMPLE_KINDS = ['right', 'near-miss', 'wrong'] as const
export type SampleKind = (typeof SAMPLE_KINDS)[number]

export const RETIREMENT_STATUSES = ['active', 'proposed', 'retired'] as const

/** Where a task's material came from. All but the first have leaked. */
export const DRAWN_FROM_LABELS = {
  original: 'original work',
  'public-example': 'a public example',
  'vendor-demo': 'a vendor demo',
  contaminated: 'contaminated material',
}
export type DrawnFrom = keyof typeof DRAWN_FROM_LABELS
export const DRAWN_FROM = Object.keys(DRAWN_FROM_LABELS) as DrawnFrom[]

/** What lists show of a task's current version. */
export interface TaskSummary {
  id: string
  version: number
  split: Split
  title: string | null
  domain: string | null
  category: string | null
  difficulty: string | null
  retirementStatus: string | null
}

/** The other fields depend on the type. */
export interface Check {
  type: string
  id?: string
  weight: number
  component?: string
  [field: string]: Json | undefined
}

export interface Pins {
  model?: string | null
  revision?: string | null
  seed?: number | null
  temperature?: number | null
  tokenBudget?: number | null
}

export interface TaskFile {
  path: string
  sha256: string
  bytes: number
  /** Whether the model is given it. Other files are only sealed with the task. */
  input: boolean
  executable?: boolean
}

export interface Sample {
  kind: SampleKind
  answer: string
}

/** Everything that one version of a task says. A task that came with an import may lack a prompt and checks. */
export interface TaskPacket {
  split: Split
  title?: string
  /** What outsiders may call a holdout, in place of a handle. */
  publicTitle?: string
  prompt?: string
  question?: string
  expectedEvidence?: string[]
  scoringFocus?: string
  commonFailureMode?: string
  expectedOutput?: string
  domain?: string
  category?: string
  difficulty?: string
  source?: string
  drawnFrom?: DrawnFrom
  pins?: Pins
  files?: TaskFile[]
  retirementStatus?: string
  replaces?: string
  reference?: boolean
  canary?: string
  coding?: Coding
  checks?: Check[]
  passMark?: number
  samples?: Sample[]
}

/** The packet's prose, in reading order, with the names that every screen and page uses. */
export const PROSE_FIELDS = [
  ['question', 'Question'],
  ['scoringFocus', 'Scoring focus'],
  ['commonFailureMode', 'Common failure mode'],
  ['expectedOutput', 'Expected output'],
] as const

/** Each component's weight. Empty where a suite weighs checks alone. */
export type Rubric = Record<string, number>

export function packetId(suite: string, task: string, version: number): string {
  return `${suite}/${task}@${version}`
}

export function showPins(pins: Pins | undefined): string | undefined {
  const stated = Object.entries(pins ?? {}).filter(([, value]) => value !== null && value !== undefined)
  return (
    stated.map(([name, value]) => `${name === 'tokenBudget' ? 'token budget' : name} ${value}`).join(', ') ||
    undefined
  )
}

/** An import keeps a status as its file spelled it. */
export function isRetired({ retirementStatus }: Pick<TaskPacket, 'retirementStatus'>): boolean {
  return retirementStatus?.trim().toLowerCase() === 'retired'
}

/** Whether a task has a part in any score. */
export function isCounted(task: { retired: boolean; leaked: boolean; replaced: boolean }): boolean {
  return !task.retired && (!task.leaked || task.replaced)
}
