import { z } from 'zod'

export interface Method<Schema extends z.ZodType, Output> {
  input: Schema
  /** Never set: it only carries the result's type. */
  output?: Output
}

/** Declares a method: its input is checked at the door, and its result is typed for every caller. */
export function takes<Shape extends z.ZodRawShape>(
  shape: Shape,
): { returns<Output>(): Method<z.ZodObject<Shape, z.core.$strict>, Output> } {
  return { returns: () => ({ input: z.strictObject(shape) }) }
}

/** Text that can be stored and hashed: half a surrogate pair becomes the replacement character. */
export const text = z.string().overwrite((value) => value.toWellFormed())

export const label = text
  .trim()
  .min(1, 'must not be empty')
  .max(500)
  .regex(/^\P{Cc}*$/u, 'must be one line of text')

export const path = z.string().min(1, 'must name a path').max(4096)

export const suiteId = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u,
    'must start with a letter or digit and hold at most 100 letters, digits, dots, dashes or underscores',
  )

/** The caller's own name for a long call, under which it hears of progress and can cancel. */
export const job = z.string().min(1).max(100).optional()

export const pageOf = {
  after: z.number().int().nonnegative().default(0),
  limit: z.number().int().min(1).max(5000).default(200),
}

export interface Page<Item> {
  items: Item[]
  /** Pass as `after` for the following page; `null` on the last. */
  next: number | null
}
