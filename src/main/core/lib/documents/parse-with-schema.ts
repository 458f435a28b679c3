import type { z } from 'zod'
import { HoldfastError } from '#shared/api/result.ts'
import { decodeText } from './decode.ts'

/** `undefined` unless the text is JSON of that shape. */
export function fromJson<Value>(schema: z.ZodType<Value>, text: string | Buffer): Value | undefined {
  try {
    return schema.parse(JSON.parse(typeof text === 'string' ? text : decodeText(text)))
  } catch {
    return undefined
  }
}

export function parsed<Value>(schema: z.ZodType<Value>, value: unknown, place: string): Value {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const [issue] = result.error.issues
  throw new HoldfastError(
    'bad-input',
    `${[place, issue?.path.join('.')].filter(Boolean).join(', ')}: ${issue?.message}`,
  )
}
