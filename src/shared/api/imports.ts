import { z } from 'zod'
import { RESULT_COLUMNS, type ResultColumn } from '../model/results-table.ts'
import { SPLITS } from '../model/task.ts'
import type { TraceResult } from '../model/trace.ts'
import { job, label, path, suiteId, takes } from './method.ts'
import type { Problem, Remedy } from './problem.ts'
import type { SuiteAdded } from './suites.ts'

export interface Rejection {
  file: string
  where: string
  reason: string
  remedy?: Remedy
}

export interface ImportReport {
  /** The number by which it can be withdrawn; `null` if it brought nothing, or only files that were imported before. */
  import: number | null
  /** New traces. */
  imported: number
  /** Records that added a part, such as a verdict, to a trace that was already there. */
  joined: number
  duplicates: number
  /** Traces of earlier imports that a corrected file changed or took out. */
  replaced: number
  /** Grades and notes that came with Holdfast's own export. */
  reviews: number
  rejected: Rejection[]
  warnings: ({ file: string } & Problem)[]
  /** Files in a folder whose kind is never a trace, such as `.md` or `.log`. */
  skipped: string[]
  /** When true, the files counted above are in and the rest are not. */
  cancelled: boolean
}

/** What an import would bring. Nothing is stored, and duplicates are not yet known. */
export interface ImportPreview extends Pick<ImportReport, 'rejected' | 'warnings' | 'skipped'> {
  formats: { format: string; files: number }[]
  traces: number
  tasks: number
  results: Record<TraceResult, number>
  first: { task: string; model: string | null; result: TraceResult; score: number | null; steps: number }[]
  /** `like` is another spelling of what seems the same model, here or in the suite. */
  models: { model: string; traces: number; like: string | null }[]
  /** Headers of tables that are not read as any known column. */
  unknownColumns: string[]
  /** Headers that are read as a column of another name, or as a model's results, though nobody said so. */
  guessedColumns: Record<string, ResultColumn | 'results'>
  /** When true, only the start of the input was read, and the counts are of that. */
  partial: boolean
}

export interface PastImport {
  import: number
  createdAt: string
  /** One of its files. */
  file: string
  files: number
  formats: string[]
  imported: number
  joined: number
  withdrawnAt: string | null
  reason: string | null
}

export interface Withdrawal {
  import: number
  traces: number
  /** Traces that it brought, and that stay because another import holds them too. */
  kept: number
  /** Traces that it had replaced, and that count again. */
  restored: number
  /** Traces that stay, without what this import had added to them. */
  changed: number
  tasks: number
}

export interface TaskListAdded extends Omit<SuiteAdded, 'warnings'> {
  warnings: Problem[]
  format: 'table' | 'promptfoo' | 'swe-bench'
  /** Each stands in its task as a criterion for a reviewer, so that no score ignores it. */
  notCarried: { task: string; assertion: string; reason: string }[]
}

export const TARGET_CHECKS = ['equals', 'contains', 'judge'] as const

const ofTable = {
  /** For each header, the column that it stands for. */
  columns: z.record(z.string(), label).default({}),
  sheet: label.optional(),
}

const importing = {
  suite: suiteId,
  paths: z.array(path).default([]),
  /** Files that a browser page holds. The core asks for their bytes with `upload.wanted`. */
  uploads: z
    .array(z.strictObject({ path, size: z.number().int().nonnegative(), inFolder: z.boolean() }))
    .default([]),
  split: z.enum(SPLITS).optional(),
  model: label.optional(),
  /** For each spelling of a model, the one that it is to take. */
  mergeModels: z.record(z.string(), label).default({}),
  /** Ranks a model with its agent or prompt, even where the files hold only one. */
  fullNames: z.boolean().optional(),
  scorer: label.optional(),
  /** The top of the scale, or both of its ends. */
  scoreScale: z
    .union([
      z.number().positive(),
      z.tuple([z.number(), z.number()]).refine(([low, high]) => low < high, 'must run upwards'),
    ])
    .optional(),
  /** Whether rows that differ from an earlier import correct it, or are further attempts. */
  changedRows: z.enum(['replace', 'add']).optional(),
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  ...ofTable,
  columns: z.record(z.string(), z.enum([...RESULT_COLUMNS, 'metadata'])).default({}),
  job,
}

export const importMethods = {
  'imports.run': takes(importing).returns<ImportReport>(),
  'imports.preview': takes(importing).returns<ImportPreview>(),
  'imports.list': takes({ suite: suiteId }).returns<PastImport[]>(),
  'imports.withdraw': takes({
    suite: suiteId,
    import: z.int().positive(),
    reason: label,
    evenIfGraded: z.boolean().optional(),
    job,
  }).returns<Withdrawal>(),
  /** Adds or updates tasks from a table, or from Inspect's or promptfoo's dataset. A mistake changes nothing. */
  'imports.tasks': takes({
    suite: suiteId,
    path,
    split: z.enum(SPLITS).optional(),
    /** How an answer is held against a target. */
    check: z.enum(TARGET_CHECKS).optional(),
    /** The template for promptfoo's tests, where their file has none. */
    prompt: z.string().optional(),
    /** For SWE-bench's rows: a clone, and whether its dependencies may be installed with the network. */
    repo: path.optional(),
    approve: z.boolean().optional(),
    ...ofTable,
    job,
  }).returns<TaskListAdded>(),
}
