import type { Count } from './counting.ts'
import type { Finding } from './finding.ts'
import type { Grade, GradeDraft, Outcome } from './grade.ts'
import type { Json } from './json.ts'
import type { Ledger, LedgerRow, Tally } from './ledger.ts'
import type { Note } from './note.ts'
import type { Split, TaskPacket } from './task.ts'

export const STATUSES = ['completed', 'failed', 'timeout', 'error'] as const
export type Status = (typeof STATUSES)[number]

export const TRACE_RESULTS = ['passed', 'not-passed', 'unscored', 'error'] as const
export type TraceResult = (typeof TRACE_RESULTS)[number]

export type TraceImage =
  | { kind: 'stored'; blob: string; mediaType: string }
  /** The source only pointed at the image. It is named and never fetched. */
  | { kind: 'absent'; reference: string }

export interface ToolCall {
  id: string | null
  name: string
  input: Json
}

export interface Step<Image = TraceImage> {
  role: 'system' | 'user' | 'assistant' | 'tool'
  text: string
  reasoning?: string
  toolCalls?: ToolCall[]
  /** On a tool's result: the tool that ran and the call that it answers. */
  tool?: string
  toolCallId?: string
  /** On a tool's result: why it counts as a failed call. */
  failure?: string
  images?: Image[]
}

/** One page, photographed without and with the patch. `null` where it could not be. */
export interface Screenshot<Image = TraceImage> {
  name: string
  before: Image | null
  after: Image | null
}

export interface TestGroup {
  name: string
  passed: string[]
  failed: string[]
}

/** What cut an attempt short. `fault` is the provider's, the sandbox's or the harness's; the others are the model's doing. */
export const ENDINGS = [
  'token-limit',
  'context-limit',
  'step-limit',
  'time-limit',
  'cost-limit',
  'refused',
  'gave-up',
  'crashed',
  'no-patch',
  'fault',
] as const
export type Ending = (typeof ENDINGS)[number]
export type OwnEnding = Exclude<Ending, 'fault'>

/** What is known about an attempt. A fact that the source didn't record is `null`. */
export interface TraceFacts {
  model: string | null
  modelNamedBy: 'file' | 'user' | 'folder' | null
  provider: string | null
  modelVersion: string | null
  /** How the model was set up, in words. Two set-ups of a model are two candidates. */
  settings: string | null
  source: string | null
  status: Status | null
  /** `null` where nothing did, or where only `statusDetail` says what. */
  endedBy: Ending | null
  statusDetail: string | null
  createdAt: string | null
  runSeed: number | null
  epoch: number | null
  latencyMs: number | null
  costUsd: number | null
  /** Includes cached input. */
  inputTokens: number | null
  outputTokens: number | null
  /** Structured calls only. Commands written in an agent's text count under `actions`. */
  toolCalls: number | null
  actions: number | null
  reviewerNote: string | null
}

/** `score` and `passed` are its ledger's, but a pass that does not count is no pass. */
export interface TraceSummary
  extends Tally,
    Pick<
      TraceFacts,
      'model' | 'runSeed' | 'epoch' | 'latencyMs' | 'costUsd' | 'inputTokens' | 'outputTokens' | 'toolCalls'
    > {
  traceId: string
  task: string
  split: Split
  status: Status
  images: number
  hasPatch: boolean
  /** A grade or a note on it was begun and not saved. */
  hasDraft?: true
  /** The final grade's outcome, or else the latest's. */
  outcome: Outcome | null
  /** Whether its ledger passes it, whatever reviewers made of that. */
  passedChecks: boolean | null
  /** What it counts as in every figure. */
  counted: Count
  /** It answered an earlier prompt, files or budget of its task, so it is in no figure. */
  earlier: boolean
}

/** Where one part of a trace came from. */
export interface Origin {
  format: string
  file: string | null
  where: string | null
  addedAt: string
}

export interface TraceDetail extends TraceSummary, Omit<TraceFacts, keyof TraceSummary> {
  suite: string
  taskVersion: number
  /** While true, the holdout's content, and any text that could quote it, is left out. */
  masked: boolean
  /** The suite version whose seal the trace ran under. */
  seal: string | null
  scoredWith: Ledger['scoredWith'] | null
  packet: TaskPacket
  output: string | null
  stepCount: number
  imageList: { step: number; image: TraceImage }[]
  screenshots: Screenshot[]
  hasTests: boolean
  hasCalls: boolean
  hasPhases: boolean
  ledger: LedgerRow[]
  earlierLedgers: { addedAt: string; score: number | null; rows: LedgerRow[] }[]
  grades: Grade[]
  notes: Note[]
  findings: Finding[]
  /** The kinds that it was sampled for without being flagged, which a person has yet to decide. */
  toCheck: string[]
  /** What a grade may give as its failure reason. */
  failureReasons: string[]
  draft: GradeDraft | null
  origins: Origin[]
  metadata: Record<string, Json>
}

export type Resulting = Pick<TraceSummary, 'status' | 'passed'> &
  Partial<Pick<TraceSummary, 'counted' | 'earlier'>>

export function resultOf(trace: Resulting): TraceResult {
  const { passed } = trace.counted ?? trace
  if (passed === null) return trace.status === 'error' ? 'error' : 'unscored'
  return passed ? 'passed' : 'not-passed'
}

export const RESULT_LABELS: Record<TraceResult, string> = {
  passed: 'Passed',
  'not-passed': 'Not passed',
  unscored: 'Unscored',
  error: 'Error',
}

/** The start of a scripted baseline's name, so that it is never taken for a model. */
export const SCRIPTED = 'scripted/'

export const STATUS_LABELS: Record<Status, string> = {
  completed: 'Ran to the end',
  failed: 'Gave up or hit a limit',
  timeout: 'Ran out of time',
  error: "A provider's or harness's fault",
}
