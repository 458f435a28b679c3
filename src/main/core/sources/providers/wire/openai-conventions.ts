import type { ChatCompletionFunctionTool } from 'openai/resources/chat/completions'
import { amountOf, countOf, dig, listOf, recordOf } from '#core/lib/documents/loose.ts'
import { isRecord } from '#shared/model/json.ts'
import type { Adapter, Fields } from './adapter.ts'
import type { ModelRequest, Usage } from './call.ts'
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

export function functionTools({ tools }: ModelRequest): ChatCompletionFunctionTool[] | undefined {
  if (!tools?.length) return undefined
  return tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }))
}

export function namedSchema({ name, schema }: NonNullable<ModelRequest['jsonSchema']>): {
  name: string
  schema: Fields
  strict: boolean
} {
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

/** The usage of either API. `input` and `output` are its names for the two counts. */
export function usageIn(usage: Fields, input: string, output: string): Usage {
  const [inputTokens, stated, total] = [usage[input], usage[output], usage.total_tokens].map(countOf)
  const details = recordOf(usage[`${input}_details`])
  const reasoning =
    countOf(dig(usage, `${output}_details`, 'reasoning_tokens') ?? usage.reasoning_tokens) ?? 0
  // Some servers keep reasoning outside the output count, which the total, or a count too small to hold it, shows.
  const beyondInput = typeof total === 'number' && typeof inputTokens === 'number' ? total - inputTokens : 0
  const whole =
    typeof stated === 'number'
      ? Math.max(beyondInput, reasoning > stated ? stated + reasoning : stated)
      : null
  // With one's own key, OpenRouter states only its fee as the cost.
  const upstream = usage.is_byok ? amountOf(dig(usage.cost_details, 'upstream_inference_cost')) : 0
  const cost = amountOf(usage.cost)
  return {
    inputTokens: inputTokens ?? null,
    cachedTokens: countOf(details.cached_tokens ?? usage.prompt_cache_hit_tokens),
    cacheWriteTokens: countOf(details.cache_write_tokens ?? usage.cache_creation_input_tokens) || undefined,
    outputTokens: whole,
    costUsd: upstream === null || (cost === null && !usage.is_byok) ? null : (cost ?? 0) + upstream,
  }
}
