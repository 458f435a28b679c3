import { z } from 'zod'
import { suiteId } from '#shared/api/method.ts'
import { THRESHOLD_NAMES } from '#shared/model/controls.ts'
import { DRAWN_FROM, RETIREMENT_STATUSES, SAMPLE_KINDS, SPLITS } from '#shared/model/task.ts'
import { filled, written } from '../scoring/check-type.ts'
import { CHECK_TYPES } from '../scoring/registry.ts'
import { codingSchema } from './coding-schema.ts'

// What authors write. `npm run schemas` publishes these as JSON Schema.

const line = filled
  .refine(
    (value) => value.length <= 500 && !/\p{Cc}/u.test(value.trim()),
    'must be one line of at most 500 characters',
  )
  .transform((value) => value.trim().normalize('NFC'))
const weight = z.number().positive().max(1e6)

const CHECK_SCHEMAS = CHECK_TYPES.map((each) => each.schema) as [z.ZodObject, ...z.ZodObject[]]
const check = z.discriminatedUnion('type', CHECK_SCHEMAS, {
  error: `must be one of: ${CHECK_TYPES.map((each) => each.type).join(', ')}`,
})

export const scoringSchema = z.strictObject({
  checks: z.array(check).min(1, 'needs at least one check').max(1000),
  passMark: z
    .number()
    .positive()
    .max(100)
    .optional()
    .describe('The score that passes. Without it, only 100 does'),
})

export const taskSchema = z.strictObject({
  $schema: z.string().optional(),
  id: line.optional().describe("Required in tasks.jsonl. In a task's folder it is the folder's name"),
  title: line.optional(),
  publicTitle: line.optional().describe('What outsiders may call a holdout, beside its handle'),
  split: z.enum(SPLITS).default('holdout'),
  prompt: filled.describe('Sent to the model as written'),
  question: filled.optional().describe('What the author wants this task to find out'),
  expectedEvidence: z
    .union([z.array(filled), filled.transform((item) => [item])], { error: 'must be a list of texts' })
    .optional(),
  scoringFocus: filled.optional(),
  commonFailureMode: filled.optional(),
  expectedOutput: written.optional(),
  domain: line.optional(),
  category: line.optional(),
  difficulty: line.optional().describe('Usually easy, medium or hard'),
  source: line.optional().describe('Where the task came from'),
  drawnFrom: z
    .enum(DRAWN_FROM)
    .optional()
    .describe('A task that is not original counts only once another replaces it'),
  pins: z
    .strictObject({
      model: line.nullish(),
      revision: line.nullish(),
      seed: z.int().nullish(),
      temperature: z.number().min(0).max(2).nullish(),
      tokenBudget: z.int().positive().nullish(),
    })
    .optional(),
  files: z
    .array(
      z.union([z.string(), z.strictObject({ path: z.string(), sha256: z.string().optional() })], {
        error: 'must be a path, or have a path and a sha256',
      }),
    )
    .optional()
    .describe('The files that the model is given. One with a sha256 must match it'),
  retirementStatus: z.enum(RETIREMENT_STATUSES).optional(),
  replaces: line.optional().describe('The id of the task that this one takes over from'),
  reference: z.boolean().optional().describe('A reference task is read-only'),
  canary: line
    .refine(
      (value) => (value.match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= 12,
      'needs at least 12 letters or digits',
    )
    .optional()
    .describe('A holdout gets a random one unless it is given'),
  coding: codingSchema.optional().describe('Makes it a task that is graded by running code'),
  ...scoringSchema.shape,
  checks: scoringSchema.shape.checks
    .optional()
    .describe('Required, except in a phased or reconstruction task'),
  samples: z
    .array(z.strictObject({ kind: z.enum(SAMPLE_KINDS), answer: written }))
    .optional()
    .describe('Answers that `suite check` scores'),
})

export type TaskFields = z.output<typeof taskSchema>

export const suiteSchema = z.strictObject({
  $schema: z.string().optional(),
  id: written.pipe(suiteId),
  title: line.optional(),
  version: line.default('1'),
  rubric: z.record(z.string(), weight).default({}).describe("Each component's weight"),
  failureReasons: z
    .array(line)
    .max(100)
    .optional()
    .describe('Offered to reviewers, beside the built-in ones'),
  controls: z
    .record(z.string(), z.json())
    .optional()
    .describe(`Thresholds: ${THRESHOLD_NAMES.join(', ')}`),
})

export function publishedSchemas(): Record<string, object> {
  const publish = (schema: z.ZodType, title: string): object => ({
    title,
    ...z.toJSONSchema(schema, { io: 'input' }),
  })
  return {
    'task.schema.json': publish(taskSchema, 'Holdfast task'),
    'suite.schema.json': publish(suiteSchema, 'Holdfast suite'),
  }
}
