import { z } from 'zod'
import type { Leaderboard } from '../model/leaderboard.ts'
import { SPLITS, type TaskSummary } from '../model/task.ts'
import { label, type Page, pageOf, suiteId, takes } from './method.ts'

export const selection = z.strictObject({
  /** A model's name stands for all of its candidates. */
  models: z.array(label).min(1).max(1000).optional(),
  split: z.enum(SPLITS).optional(),
  /** With the runs that made up for their errors. */
  runs: z.array(z.int().min(1)).min(1).max(1000).optional(),
  since: z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], 'must be a date such as 2026-03-01')
    .optional(),
  /** Only the tasks that every candidate was set. */
  shared: z.boolean().optional(),
})
/** What narrows a comparison. An empty one takes the whole suite. */
export type Selection = z.output<typeof selection>

export interface GridCell {
  /** The candidate, and the model that its traces name. */
  model: string
  name: string
  /** The cell's first trace. */
  traceId: string
  traces: number
  passed: number
  errors: number
  unscored: number
  score: number | null
}

export interface GridRow extends TaskSummary {
  cells: GridCell[]
}

export const compared = { suite: suiteId, only: selection.default({}) }

export const comparisonMethods = {
  'suites.leaderboard': takes(compared).returns<Leaderboard>(),
  /** `plain` says that the comparison is not narrowed, and that each model is one candidate. A page then reads only its own traces. */
  'suites.grid': takes({ ...compared, ...pageOf, plain: z.boolean().optional() }).returns<Page<GridRow>>(),
  /** The one that was last chosen in the window. */
  'suites.selection': takes({ suite: suiteId }).returns<Selection>(),
  'suites.saveSelection': takes(compared).returns<null>(),
  /** Every candidate of the suite, by the name that `models` takes. */
  'suites.candidates': takes({ suite: suiteId }).returns<{ model: string; traces: number }[]>(),
}
