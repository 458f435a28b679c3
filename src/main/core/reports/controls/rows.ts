import type { ProvenanceField } from '#shared/model/controls.ts'
import type { Split } from '#shared/model/task.ts'
import { isCounted } from '#shared/model/task.ts'
import type { Status } from '#shared/model/trace.ts'

// All that the controls need, as plain data, so that a verifier can judge them again from a brief's evidence.

export interface ControlTask {
  task: string
  split: Split
  retired: boolean
  /** Drawn from public examples, vendor demos or contaminated material. */
  leaked: boolean
  /** A variant that is neither leaked nor retired has taken over from it. */
  replaced: boolean
  /** It was a holdout and is public, and no holdout has taken its place. */
  unsealed: boolean
  /** When it first became public, if it is public now. */
  publicSince: string | null
  /** Found in outside text, or a holdout that was once public. */
  circulated: boolean
  /** Its own retirement status is `proposed`. */
  proposed: boolean
  /** The custodian decided to keep it as it is, knowing where it has been seen. */
  kept: boolean
  /** The public benchmark that it is from. It still counts. */
  benchmark?: string
  /** A holdout that a public task, in any suite, is a copy of. */
  copied?: boolean
}

export interface ControlTrace {
  task: string
  model: string | null
  status: Status
  /** What it counts as. */
  score: number | null
  runSeed: number | null
  epoch: number | null
  /** Scripted or synthetic. */
  synthetic: boolean
  /** It answered an earlier version of its task. */
  earlier: boolean
  lacks: ProvenanceField[]
  /** A reviewer graded it, having been given it at random. */
  sampled?: boolean
}

export interface ControlRows<Trace extends ControlTrace> {
  tasks: ControlTask[]
  /** Each model's attempts at each task. */
  attempts: Iterable<Trace[]>
  /** Where traces are listed as culprits: how many of each kind, and by what id. */
  listing?: { most: number; idOf(trace: Trace): string }
}

/** Says of a trace whether a score can rest on it. */
export function countsAmong(tasks: ControlTask[]): (trace: ControlTrace) => boolean {
  const counted = new Set(tasks.filter(isCounted).map(({ task }) => task))
  return ({ task, status, score }) => counted.has(task) && (status !== 'error' || score !== null)
}
