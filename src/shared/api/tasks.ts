import { z } from 'zod'
import type { Acceptance } from '../model/acceptance.ts'
import type { Json } from '../model/json.ts'
import type { JudgeShare } from '../model/judge-share.ts'
import type { LedgerRow, Tally } from '../model/ledger.ts'
import { SPLITS, type TaskPacket, type TaskSummary } from '../model/task.ts'
import { job, label, type Page, pageOf, path, suiteId, takes, text } from './method.ts'
import type { Problem } from './problem.ts'

/** A mistake in a task or suite. `file` and `line` are known when it came from a folder. */
export interface Mistake extends Problem {
  file?: string
  line?: number
  field: string
}

/** How the editor draws a type of check. */
export interface CheckForm {
  type: string
  label: string
  /** Only a coding task can use it. */
  needsCode?: boolean
  fields: {
    name: string
    label: string
    kind: 'text' | 'json' | 'number' | 'flag'
    /** All that it can be, as typed. The first is what leaving it out means. */
    choices?: [value: string, label: string][]
  }[]
}

export type ExposureKind = 'reveal' | 'export' | 'provider'

/** The times that one holdout reached one recipient in one way. */
export interface Exposure {
  task: string
  kind: ExposureKind
  recipient: string
  reason: string
  count: number
  firstAt: string
  lastAt: string
}

export interface TaskRow extends TaskSummary {
  traces: number
  /** How many recipients other than the owner have seen it. */
  recipients: number
  /** `null` for a task without checks, such as one that came with an import. */
  accepted: boolean | null
}

export interface SealedVersion {
  taskVersion: number
  suiteVersion: string
}

export interface TaskDetail extends TaskSummary {
  packetId: string
  /** While true, the packet holds only labels. */
  masked: boolean
  packet: TaskPacket
  /** Its checks, as the rows of an empty ledger. */
  rows: Pick<LedgerRow, 'check' | 'description' | 'component' | 'weight' | 'decidedBy'>[]
  judgeShare: JudgeShare
  /** `null` for a task without checks. */
  acceptance: Acceptance | null
  /** The suite versions whose seal holds this version of the task. */
  sealedIn: string[]
  /** What the newest seal of any of its versions holds, which is what a disclosure writes. */
  lastSealed: SealedVersion | null
  /** Its traces that answer the task as it now is. */
  traces: number
  exposures: Exposure[]
  chain: { links: number; recent: { seq: number; at: string; kind: string; hash: string }[] }
}

export type Trial =
  ({ kind: 'scored'; rows: LedgerRow[] } & Tally) | { kind: 'mistaken'; mistakes: Mistake[] }

const aTask = { suite: suiteId, task: label }
const fields = z.record(z.string(), z.json())

/** `task` is empty for a new task, which has another draft for each task that it `replaces`. */
const aDraft = { suite: suiteId, task: text, replaces: label.optional() }

export const taskMethods = {
  'tasks.list': takes({ suite: suiteId, ...pageOf }).returns<Page<TaskRow>>(),
  'tasks.get': takes(aTask).returns<TaskDetail>(),
  /** `after` is the version that was edited, or `null` for a new task. `addFiles` are read from disk as inputs.
   * A coding task's files come from `addFolder`, or are typed as `editFiles`, by their paths in the task's folder. */
  'tasks.save': takes({
    ...aTask,
    after: z.number().int().nullable(),
    packet: fields,
    addFiles: z.array(path).default([]),
    addFolder: path.optional(),
    editFiles: z.record(path, text).default({}),
    job,
  }).returns<{ version: number }>(),
  /** `null` for a file that is not text in UTF-8. */
  'tasks.file': takes({ ...aTask, path }).returns<string | null>(),
  /** Both are refused for a task that is sealed, has run or has left the vault. */
  'tasks.rename': takes({ ...aTask, as: label }).returns<null>(),
  'tasks.delete': takes(aTask).returns<null>(),
  'tasks.copy': takes({ ...aTask, as: label }).returns<{ version: number }>(),
  'tasks.setSplit': takes({ ...aTask, split: z.enum(SPLITS) }).returns<{
    version: number
    warnings: string[]
  }>(),
  /** Scores an answer with checks that are still being written. Nothing is stored. */
  'tasks.try': takes({
    suite: suiteId,
    checks: z.array(fields),
    passMark: z.json().optional(),
    answer: text,
    job,
  }).returns<Trial>(),
  'tasks.checkForms': takes({}).returns<CheckForm[]>(),
  /** The editor's unsaved state, kept so that a lock doesn't lose it. An empty `task` stands for a new one. */
  'tasks.draft': takes(aDraft).returns<Json>(),
  'tasks.keepDraft': takes({ ...aDraft, draft: z.json() }).returns<null>(),
  'tasks.disclose': takes({ ...aTask, to: label, out: path, version: label.optional(), job }).returns<
    SealedVersion & {
      /** Whether the task has been edited since. */
      edited: boolean
      out: string
    }
  >(),
  /** Unmasks one holdout, or all of a suite's, until the vault is locked. Each is an exposure once it is shown. */
  'holdouts.reveal': takes({ suite: suiteId, task: label.optional() }).returns<null>(),
  'holdouts.exposures': takes({ suite: suiteId, task: label.optional() }).returns<Exposure[]>(),
}
