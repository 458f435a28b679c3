import { z } from 'zod'
import { MOST_ATTEMPTS } from '../model/attempts.ts'
import { job, label, type Page, pageOf, suiteId, takes } from './method.ts'
import type { Problem } from './problem.ts'

export interface Estimate {
  calls: number
  /** `null` if any model lacks a price. */
  costUsd: number | null
  models: { model: string; isJudge: boolean; calls: number; costUsd: number | null }[]
  /** Why the run would be refused. */
  obstacles: Problem[]
  warnings: string[]
}

/** `interrupted` means that its process died. It and `paused` can be resumed. */
export type RunState = 'running' | 'paused' | 'interrupted' | 'cancelled' | 'finished'

export interface RunSummary {
  run: number
  suite: string
  createdAt: string
  state: RunState
  /** Why it paused and what to do, and what its errors and undecided judge checks came of. */
  reasons: string[]
  models: string[]
  judge: string | null
  seeds: number[] | null
  concurrency: number
  /** Traces and judgings, planned and done. */
  total: number
  done: number
  traces: number
  passed: number
  errors: number
  retries: number
  /** What the calls with a known cost came to; `null` if there were none. */
  spentUsd: number | null
  unpricedCalls: number
  capUsd: number | null
  /** What counts against the cap: earlier runs of these cells too, and the worst case of calls in flight or of unknown cost. */
  chargedUsd: number
  /** Once a pause is asked for, the attempts that are still under way. */
  pauseWaitsFor: number | null
  /** The run whose errors this one tries again, and the run that does so for this one. */
  rerunOf: number | null
  rerunBy: number | null
}

export interface RunRetry {
  task: string
  model: string
  attempt: number
  cause: string
  delayMs: number
  at: string
}

export interface RunGridRow {
  task: string
  /** One for each of the run's models. */
  cells: {
    planned: number
    running: number
    traces: { traceId: string; score: number | null; passed: boolean | null; isError: boolean }[]
  }[]
}

export interface Replayed {
  traceId: string
  /** `null` for a trace that holds no recorded calls, such as an imported one. */
  identical: boolean | null
  firstDivergence: { step: number; what: string; recorded: string; replayed: string } | null
}

const run = z.int().positive()
const capUsd = z.number().positive().optional()
const concurrency = z.int().min(1).max(256).optional()

const plan = {
  suite: suiteId,
  /** As PROVIDER/MODEL. With none, the run only has the judge decide stored traces' pending rows. */
  models: z.array(label).max(200),
  /** Each by its name, for all of its approved models, or as AGENT+PROVIDER/MODEL. */
  agents: z.array(label).max(200).optional(),
  /** Only the cells that have no usable trace. */
  missing: z.boolean().optional(),
  judge: label.optional(),
  tasks: z.array(label).optional(),
  split: z.enum(['public', 'holdout']).optional(),
  seeds: z.array(z.int()).min(1).max(MOST_ATTEMPTS).optional(),
  concurrency,
  maxRetries: z.int().min(0).max(50).default(8),
  capUsd,
}

export const runMethods = {
  'runs.estimate': takes(plan).returns<Estimate>(),
  /** Records the plan and calls nobody. */
  'runs.create': takes(plan).returns<{ run: number; estimate: Estimate }>(),
  'runs.rerunErrors': takes({ run }).returns<{ run: number }>(),
  /** Starts or resumes a run, and answers when it stops. Cancelling its job pauses it at once. A `null` cap lifts the cap. */
  'runs.execute': takes({ run, capUsd: capUsd.nullable(), concurrency, job }).returns<RunSummary>(),
  /** Works on a run in another process too. A pause lets calls in flight finish; a cancel drops them, and is final. */
  'runs.stop': takes({ run, how: z.enum(['pause', 'cancel']) }).returns<null>(),
  /** Newest first. */
  'runs.list': takes({ suite: suiteId }).returns<RunSummary[]>(),
  'runs.grid': takes({ run, ...pageOf }).returns<Page<RunGridRow>>(),
  /** The latest, newest first. */
  'runs.retries': takes({ run }).returns<RunRetry[]>(),
  /** A trace's id is enough to name its suite. */
  'runs.replay': takes({
    suite: suiteId.optional(),
    task: label.optional(),
    traceId: label.optional(),
    job,
  }).returns<Replayed[]>(),
}
