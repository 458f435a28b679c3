import { z } from 'zod'
import type { CheckForm } from '#shared/api/tasks.ts'
import type { Decider, Span } from '#shared/model/ledger.ts'
import type { Check } from '#shared/model/task.ts'
import { excerpt } from '#shared/text/display.ts'
import type { Answer } from './answer.ts'

export interface CheckResult {
  met: boolean
  evidence: string
  span?: Span
  /** The part of its points that it earns, from 0 to 1, where that isn't all or nothing. */
  share?: number
  required?: boolean
}

/** Thrown when the check, not the answer, is what failed. */
export class CheckFault extends Error {}

/** Thrown when the trace lacks what a rule looks at, which leaves its row to a reviewer. */
export class Undecidable extends Error {}

export interface CheckType extends CheckForm {
  schema: z.ZodObject
  decidedBy: Exclude<Decider, 'import'>
  describe(check: Check): string
  /** Absent where a judge or a reviewer decides. */
  decide?(check: Check, answer: Answer): CheckResult
  /** For an answer that failed: whether it seems to say the right thing in another form. It changes no score. */
  nearlyMet?(check: Check, answer: Answer): boolean
}

interface Definition<Shape extends z.ZodRawShape, Fields = z.output<z.ZodObject<Shape>>> extends CheckForm {
  shape: Shape
  /** A mistake that involves several fields, or that a schema can't express. */
  mistake?(check: Fields): [field: string, message: string] | null
  decidedBy?: CheckType['decidedBy']
  describe(check: Fields): string
  decide?(check: Fields, answer: Answer): CheckResult
  nearlyMet?(check: Fields, answer: Answer): boolean
}

/** Text. A number or `true` is taken as the text that was typed. */
export const written = z
  .union([z.string(), z.number(), z.boolean()], {
    error: (issue) => (issue.input === undefined ? 'is required' : 'must be text'),
  })
  .transform((value) => String(value).toWellFormed())

export const filled = written.refine((value) => value.trim() !== '', 'must not be empty')

export function defineCheck<Shape extends z.ZodRawShape>({
  shape,
  mistake,
  decidedBy = 'rule',
  ...rest
}: Definition<Shape>): CheckType {
  const schema = z
    .strictObject({
      type: z.literal(rest.type),
      id: filled.optional().describe('Its name in the ledger'),
      weight: z.number().positive().max(1e6).default(1),
      component: filled.optional().describe("The component of the suite's rubric that it belongs to"),
      ...shape,
    })
    .superRefine((check, context) => {
      const [field, message] = mistake?.(check as never) ?? []
      if (field) context.addIssue({ code: 'custom', path: [field], message })
    })
  return { ...rest, schema, decidedBy } as unknown as CheckType
}

export function quoted(value: unknown): string {
  return excerpt(JSON.stringify(value), 120)
}

/** Whether a text has these words, whatever their case, punctuation or markup. */
export function hasWords(text: string, words: string): boolean {
  const spaced = (each: string): string =>
    ` ${(each.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')} `
  return spaced(words).trim() !== '' && spaced(text).includes(spaced(words))
}
