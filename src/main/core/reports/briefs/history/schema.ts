import { z } from 'zod'
import { STATUSES } from '#shared/model/trace.ts'

// How a brief stands to earlier ones. Format 2 has none of these fields.

const text = z.string()
const count = z.int().nonnegative()
const points = z.number().min(0).max(100.000001)

/** `sha256` is that of its `brief.md`, which holds the hash of every other file. */
const earlierBrief = z.object({ sha256: z.string().regex(/^[0-9a-f]{64}$/), issuedAt: text, version: text })

const result = z.object({
  model: text.nullable(),
  status: z.enum(STATUSES),
  score: points.nullable(),
  passed: z.boolean().nullable(),
})

export const ASPECTS = [
  'words',
  'rubric',
  'thresholds',
  'tasks',
  'seals',
  'caveats',
  'reviews',
  'costs',
] as const

const correction = z.object({
  supersedes: earlierBrief,
  reason: text,
  status: text,
  models: z.array(
    z.object({
      model: text,
      score: points.nullable(),
      passRate: points.nullable(),
      rank: count.nullable(),
      verdict: text,
    }),
  ),
  /** `task` and `digest` are the superseded brief's, but for a trace that it lacks. */
  changes: z.array(
    z.object({ task: text, digest: text, before: result.nullable(), after: result.nullable() }),
  ),
  also: z.array(z.enum(ASPECTS)),
})

/** A model's mean score on one task, and over how many traces. */
const taskScore = z.tuple([points, z.int().positive()])

const lastMonth = z.object({
  brief: earlierBrief,
  /** Whether a correction has since superseded that brief. */
  corrected: z.boolean(),
  /** That brief's tasks that still count and were not revised. */
  sharedTasks: count,
  models: z.array(
    z.object({
      model: text,
      /** Its name last month, where that was another. */
      was: text.optional(),
      versions: z.array(text),
      /** Then, now, and by the new traces alone. They are sorted and name no task, so no handle is tied to an old one. */
      scores: z.array(z.tuple([taskScore, taskScore, taskScore.nullable()])),
    }),
  ),
})

/** The seal that a rollover made, and the earlier traces whose tasks it holds unrevised. */
const carriedOver = z.object({ version: text, root: text, tasks: count, sealedAt: text, traces: count })

export const historyShape = {
  correction: correction.optional(),
  lastMonth: lastMonth.optional(),
  carriedOver: carriedOver.optional(),
}

export const NO_HISTORY = { correction: undefined, lastMonth: undefined, carriedOver: undefined }

export type Aspect = (typeof ASPECTS)[number]
export type CarriedOver = z.output<typeof carriedOver>
export type Correction = z.output<typeof correction>
export type EarlierBrief = z.output<typeof earlierBrief>
export type LastMonth = z.output<typeof lastMonth>
export type TaskScore = z.output<typeof taskScore>
export type StatedResult = z.output<typeof result>
