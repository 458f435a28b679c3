import { z } from 'zod'
import { SPLITS } from '../task.ts'
import { job, label, path, suiteId, takes } from './method.ts'

export interface Rejection {
  file: string
  where: string
  reason: string
}

export interface ImportReport {
  /** New traces. */
  imported: number
  /** Records that added a part, such as a verdict, to a trace that was already there. */
  joined: number
  duplicates: number
  rejected: Rejection[]
  warnings: { file: string; message: string }[]
  /** Files in a folder whose kind is never a trace, such as `.md` or `.log`. */
  skipped: string[]
  /** When true, the files counted above are in and the rest are not. */
  cancelled: boolean
}

export const importMethods = {
  'imports.run': takes({
    suite: suiteId,
    paths: z.array(path).default([]),
    /** Files that a browser page holds. The core asks for their bytes with `upload.wanted`. */
    uploads: z
      .array(z.strictObject({ path, size: z.number().int().nonnegative(), inFolder: z.boolean() }))
      .default([]),
    split: z.enum(SPLITS).optional(),
    model: label.optional(),
    scoreScale: z.literal([1, 100]).optional(),
    dateOrder: z.enum(['dmy', 'mdy']).optional(),
    job,
  }).returns<ImportReport>(),
}
