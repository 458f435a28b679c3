import { z } from 'zod'
import type { Split } from '../model/task.ts'
import type { ProposedRun } from './audit.ts'
import { job, label, path, suiteId, takes } from './method.ts'

export interface Retirement {
  task: string
  /** The task that takes over from it. */
  replacement: string | null
  /** Whether it moves from the holdouts to the public sample. */
  published: boolean
}

/** A task that the custodian may want to retire, or a retired holdout that could become public. */
export interface RetirementCandidate {
  task: string
  split: Split
  retired: boolean
  causes: string[]
  replacement: string | null
}

export interface RolloverPlan {
  suite: string
  from: string
  version: string
  candidates: RetirementCandidate[]
  /** The tasks that are in service before it, newest first. `isNew` since the last seal. */
  active: { task: string; split: Split; isNew: boolean }[]
  added: string[]
  changed: string[]
  retired: Retirement[]
  /** The tasks that count in the new version, and the traces and grades that stand on them. */
  kept: { tasks: number; traces: number; graded: number }
  /** Whether the run is of every task, so that it measures drift. */
  fresh: boolean
  /** The run that the new version needs, or `null` where none can be made. */
  missing: ProposedRun | null
  warnings: string[]
}

export interface RolledOver extends RolloverPlan {
  seal: { out: string; root: string; tasks: number; fingerprint: string }
}

const models = z.array(label).min(1).max(200).optional()

/** Runs only what has no result, in place of a fresh run of every task. */
const keepResults = z.boolean().optional()
const choices = {
  suite: suiteId,
  /** Without one: the folder's or the suite's if that is new, and otherwise the next. */
  version: label.optional(),
  /** A suite folder with the new month's tasks. */
  folder: path.optional(),
  retire: z
    .array(z.strictObject({ task: label, replacement: label.optional(), publish: z.boolean().optional() }))
    .default([]),
  /** Without any, the models of the tasks that counted before. */
  models,
  keepResults,
  job,
}

export const rolloverMethods = {
  /** Changes nothing. It refuses whatever `rollover.apply` would. */
  'rollover.preview': takes(choices).returns<RolloverPlan>(),
  /** All or nothing. `out` is for the new seal. */
  'rollover.apply': takes({ ...choices, out: path.optional() }).returns<RolledOver>(),
  /** Plans a run of the cells that have no trace since the last rollover. `runs.execute` makes it. */
  'rollover.planMissing': takes({
    suite: suiteId,
    models,
    keepResults,
    judge: label.optional(),
    capUsd: z.number().positive().optional(),
    estimateOnly: z.boolean().default(false),
    job,
  }).returns<ProposedRun>(),
}
