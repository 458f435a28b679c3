import { z } from 'zod'
import type { Leak } from './briefs.ts'
import { job, label, path, suiteId, takes } from './method.ts'
import { traceFilter } from './traces.ts'

export const TRACE_FORMATS = ['csv', 'jsonl', 'atif'] as const
export const TASK_FORMATS = ['folder', 'harbor', 'inspect', 'workspaces'] as const

export interface Exported {
  out: string
  /** Traces, tasks or models. */
  written: number
  /** Tasks that are now recorded as exposed. */
  holdouts: number
  /** Traces or tasks that were left out for being holdouts, or a holdout's. */
  holdoutsLeftOut: number
  /** Tasks that the format can't carry. */
  leftOut: { task: string; reason: string }[]
  /** Traces that were left out for quoting a holdout that this export does not include. */
  tracesWithheld: number
  /** What they quote: the first 100 passages. */
  withheld: Leak[]
}

const exporting = {
  suite: suiteId,
  /** A name that is not yet taken. */
  out: path,
  includeHoldouts: z.boolean().optional(),
  /** Who the holdouts are recorded as exposed to. */
  to: label.optional(),
  job,
}

export const exportMethods = {
  'exports.traces': takes({
    ...exporting,
    format: z.enum(TRACE_FORMATS),
    filter: traceFilter.default({}),
    /** The images on notes, without their metadata. */
    withAttachments: z.boolean().optional(),
  }).returns<Exported>(),
  'exports.tasks': takes({ ...exporting, format: z.enum(TASK_FORMATS) }).returns<Exported>(),
  'exports.leaderboard': takes({ suite: suiteId, out: path, job }).returns<Exported>(),
}
