import { listOf, recordOf } from '#core/lib/documents/loose.ts'
import { isRecord } from '#shared/model/json.ts'
import type { Adapter, Fields } from './adapter.ts'
import type { ModelRequest } from './call.ts'
import { namesIn } from './reply-fields.ts'

/** What OpenAI's two APIs share, and other servers copy. */
export const OPENAI_CONVENTIONS: Pick<Adapter, 'root' | 'headers' | 'modelsPath' | 'models'> = {
  root: (path) => (path.endsWith('/v1') ? path : `${path}/v1`),
  headers: (key): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),
  modelsPath: '/models',
  models: (document) => namesIn(document.data, 'id'),
}

/** A gateway may keep the API under any path. */
export function rootAsGiven(path: string): string {
  return path || '/v1'
}

export function functionTools({ tools }: ModelRequest): Fields[] | undefined {
  if (!tools?.length) return undefined
  return tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }))
}

export function namedSchema({ name, schema }: NonNullable<ModelRequest['jsonSchema']>): Fields {
  return { name, schema, strict: isClosed(schema) }
}

// Strict mode answers 400 unless every object requires all of its properties and forbids others.
function isClosed(schema: unknown): boolean {
  if (Array.isArray(schema)) return schema.every(isClosed)
  if (!isRecord(schema)) return true
  if ([schema.type].flat().includes('object')) {
    const required = listOf(schema.required)
    const requiresAll = Object.keys(recordOf(schema.properties)).every((name) => required.includes(name))
    if (!requiresAll || schema.additionalProperties !== false) return false
  }
  return Object.values(schema).every(isClosed)
}
