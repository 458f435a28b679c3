import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Exchange, Refusable } from '#shared/model/calls.ts'
import type { Model } from './models.ts'
import type { ModelRequest } from './wire/call.ts'
/** What a model is known to refuse. */
export interface Refusals {
  without: Refusable[]
  /** The highest output cap that it takes, where that is under the usual one. */
  maxTokens?: number
}

export function refusalsOf(db: ReadDb, { provider, name }: Model): Refusals {
  const row = db.get<{ refusals: string }>(
    'SELECT refusals FROM model_refusals WHERE provider = ? AND model = ?',
    provider.name,
    name,
  )
  return row ? JSON.parse(row.refusals) : { without: [] }
}

export function keepRefusals(tx: WriteDb, { provider, name }: Model, refusals: Refusals): void {
  tx.run(
    'INSERT OR REPLACE INTO model_refusals VALUES (?, ?, ?)',
    provider.name,
    name,
    JSON.stringify(refusals),
  )
}

// Each with how it shows in a request, and how a server's error names it.
const SIGNS: [Refusable, inRequest: RegExp, inError: RegExp][] = [
  ['seed', /"seed":/, /(?<![a-z])seed\b/i],
  ['temperature', /"temperature":/, /temperature/i],
  ['encrypted reasoning', /"include":/, /encrypted.content|\binclude\b/i],
  ['reasoning summary', /"summary":"auto"/, /summar(y|ies)/i],
  // Servers refuse a schema in too many ways to list, so any rejection is worth one try without it.
  ['schema', /"json_schema"|"responseJsonSchema":|"format":/, /^/],
]
// OpenRouter doesn't say which parameter no host takes.
const NO_HOST = /No endpoints found that (can handle|support)/i
const ABOUT_THE_CAP = /max_?(completion_?|output_?)?tokens|in the completion|output tokens/i
const ABOUT_THE_CONTEXT = /context (length|window|size|limit)/i

/** What to do without on another try, if a server's rejection names something that the request has. */
export function refusedIn(
  { status, request, response }: Exchange,
  sent: Pick<ModelRequest, 'verbatim' | 'without' | 'jsonSchema'>,
): Refusable | undefined {
  if (sent.verbatim || ![400, 404, 422, 500, 501].includes(status ?? 0)) return undefined
  return SIGNS.find(
    ([name, inRequest, inError]) =>
      !sent.without?.includes(name) &&
      inRequest.test(request) &&
      (name !== 'schema' || sent.jsonSchema) &&
      (inError.test(response) || NO_HOST.test(response)),
  )?.[0]
}

/**
 * For a cap that Holdfast chose and a server finds too high: the model's own limit, or `'none'` where the context
 * leaves less room than the cap anyway.
 */
export function lowerCapIn({ status, response }: Exchange, cap: number): number | 'none' | undefined {
  if (![400, 422].includes(status ?? 0) || !ABOUT_THE_CAP.test(response)) return undefined
  if (ABOUT_THE_CONTEXT.test(response)) return 'none'
  const message = response.replace(/"(request_)?id":\s*"[^"]*"/g, '')
  const limits = [...message.matchAll(/(?<![\w.-])\d{4,5}(?![\w-])/g)]
    .map(Number)
    .filter((each) => each < cap)
  return limits.length > 0 ? Math.max(...limits) - Number(/exclusive/.test(message)) : undefined
}
