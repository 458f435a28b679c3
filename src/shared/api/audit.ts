import { z } from 'zod'
import { DECISIONS, type SuiteAudit, type TaskAuditDetail } from '../model/audit.ts'
import type { ControlsReport } from '../model/controls.ts'
import { compared } from './comparisons.ts'
import { job, label, path, suiteId, takes, text } from './method.ts'
import type { Estimate } from './runs.ts'

/** A run that Holdfast has worked out. `run` is `null` where only the estimate was asked for. */
export interface ProposedRun {
  run: number | null
  models: string[]
  traces: number
  estimate: Estimate
}

export interface IssuedDossier {
  out: string
  files: string[]
  fingerprint: string
  links: number
  /** Whether it was recorded as an exposure of a holdout. */
  exposed: boolean
}

const aTask = { suite: suiteId, task: label }
const proposal = {
  /** Without one, the judge that the suite last used. */
  judge: label.optional(),
  capUsd: z.number().positive().optional(),
  estimateOnly: z.boolean().default(false),
  job,
}

export const auditMethods = {
  /** `mostIds` shortens each list of culprits, which can name every trace of a suite. */
  'controls.read': takes({
    ...compared,
    mostIds: z.int().nonnegative().optional(),
    job,
  }).returns<ControlsReport>(),
  /** The tasks that have solutions or sample answers, those of them that passed their last check, and the signed briefs. */
  'controls.standing': takes({ suite: suiteId }).returns<{
    checkable: number
    checked: number
    briefs: number
  }>(),
  /** `null` puts a default back. */
  'controls.setThresholds': takes({
    suite: suiteId,
    thresholds: z.record(label, z.number().nullable()),
  }).returns<null>(),
  /** Plans the runs that close results lack. `runs.execute` makes them. */
  'controls.planRepeats': takes({ ...compared, ...proposal }).returns<ProposedRun>(),
  /** Plans the runs that supply a comparison's missing results, or those of one candidate. */
  'controls.planMissing': takes({ ...compared, model: text.optional(), ...proposal }).returns<ProposedRun>(),
  'audit.suite': takes({ suite: suiteId, job }).returns<SuiteAudit>(),
  'audit.task': takes({ ...aTask, job }).returns<TaskAuditDetail>(),
  /** To relabel takes the new `difficulty`. */
  'audit.decide': takes({
    ...aTask,
    decision: z.enum(DECISIONS),
    reason: text.trim().min(1, 'must not be empty').max(10_000),
    difficulty: label.optional(),
  }).returns<{ version: number }>(),
  /** Plans a revised task's run by the strongest models, or by those named. */
  'audit.planRerun': takes({
    ...aTask,
    models: z.array(label).max(200).optional(),
    ...proposal,
  }).returns<ProposedRun>(),
  /** A holdout's dossier needs `to`, and is an exposure. */
  'audit.dossier': takes({ ...aTask, out: path, to: label.optional(), job }).returns<IssuedDossier>(),
}
