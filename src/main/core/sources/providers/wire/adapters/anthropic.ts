import { countOf, listOf, recordOf, sumKnown, textOf } from '#core/lib/documents/loose.ts'
import type { Adapter, Fields, ProviderType, Reading } from '../adapter.ts'
import { argumentObject, bySide, systemText, type Turn } from '../conversation.ts'
import { OPENAI_CONVENTIONS } from '../openai-conventions.ts'
import { type Finishes, finishOf, joinedText, toolCallOf } from '../reply-fields.ts'

// The API insists on a cap.
const DEFAULT_MAX_TOKENS = 8192

const FINISHES: Finishes = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'tool-calls',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'refusal',
}

export const anthropic: Adapter = {
  ...OPENAI_CONVENTIONS,
  name: 'anthropic',
  path: () => '/messages',
  headers: (key): Record<string, string> => (key ? { 'x-api-key': key } : {}),
  settingHeaders: { 'anthropic-version': '2023-06-01' },
  settings: ({ model, temperature, maxTokens, stream }) => ({
    model,
    temperature,
    max_tokens: maxTokens ?? DEFAULT_MAX_TOKENS,
    stream,
  }),
  content: (turns, { tools, jsonSchema }) => ({
    system: systemText(turns),
    messages: bySide(turns, blocks).map(({ isModel, parts }) => ({
      role: isModel ? 'assistant' : 'user',
      content: parts,
    })),
    tools: tools?.length
      ? tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters }))
      : undefined,
    output_config: jsonSchema && { format: { type: 'json_schema', schema: jsonSchema.schema } },
  }),
  read,
  modelsPath: '/models?limit=1000',
}

function blocks(turn: Turn): Fields[] {
  // An empty text block is a 400.
  const text = turn.text ? [{ type: 'text', text: turn.text }] : []
  switch (turn.role) {
    case 'system':
      return []
    case 'user':
      return [
        ...text,
        ...turn.images.map(({ mediaType, base64 }) => ({
          type: 'image',
          source: { type: 'base64', media_type: mediaType, data: base64 },
        })),
      ]
    case 'assistant':
      return [
        ...text,
        ...turn.calls.map(({ id, name, input }) => ({
          type: 'tool_use',
          id,
          name,
          input: argumentObject(input),
        })),
      ]
    case 'tool':
      return [
        {
          type: 'tool_result',
          tool_use_id: turn.callId,
          content: turn.text,
          is_error: turn.failed || undefined,
        },
      ]
  }
}

function read(documents: Fields[]): Reading {
  const message = documents.find((document) => Array.isArray(document.content)) ?? assemble(documents)
  const rawFinish = textOf(message.stop_reason)
  if (rawFinish === null) return { kind: 'unfinished' }
  const content = listOf(message.content).map(recordOf)
  const toolCalls = content
    .filter((block) => block.type === 'tool_use')
    .map((block) => toolCallOf(block.id, block.name, block.partial_json || block.input))
  const usage = recordOf(message.usage)
  const fresh = countOf(usage.input_tokens)
  const cached = countOf(usage.cache_read_input_tokens)
  return {
    kind: 'reply',
    reply: {
      text: joinedText(content, 'text'),
      reasoning: joinedText(content, 'thinking', '\n\n') || null,
      toolCalls,
      finish: finishOf(FINISHES, rawFinish, toolCalls),
      rawFinish,
      model: textOf(message.model),
      responseId: textOf(message.id),
      inputTokens:
        fresh === null ? null : sumKnown([fresh, cached, countOf(usage.cache_creation_input_tokens)]),
      cachedTokens: cached,
      ...surchargeOf(recordOf(usage.cache_creation)),
      outputTokens: countOf(usage.output_tokens),
      costUsd: null,
    },
  }
}

/** A write to the cache costs 1.25 times the input price, or twice if it is kept for an hour. */
function surchargeOf(written: Fields): { surchargeTokens?: number } {
  const surchargeTokens =
    (countOf(written.ephemeral_5m_input_tokens) ?? 0) / 4 + (countOf(written.ephemeral_1h_input_tokens) ?? 0)
  return surchargeTokens > 0 ? { surchargeTokens } : {}
}

/** The message that a stream's events spell out. */
function assemble(events: Fields[]): Fields {
  const start = recordOf(events.find((event) => event.type === 'message_start')?.message)
  const content = new Map<unknown, Fields>()
  // The opening event's output count is a placeholder.
  const usage: Fields = { ...recordOf(start.usage), output_tokens: null }
  let stopReason: unknown = null
  for (const event of events) {
    const delta = recordOf(event.delta)
    if (event.type === 'content_block_start') content.set(event.index, { ...recordOf(event.content_block) })
    if (event.type === 'content_block_delta') {
      const block = content.get(event.index) ?? {}
      for (const field of ['text', 'thinking', 'partial_json'])
        if (textOf(delta[field])) block[field] = `${block[field] ?? ''}${delta[field]}`
      content.set(event.index, block)
    }
    if (event.type === 'message_delta') {
      stopReason = delta.stop_reason ?? stopReason
      // The counts are running totals.
      for (const [name, count] of Object.entries(recordOf(event.usage)))
        if (typeof count === 'number') usage[name] = count
    }
  }
  return { ...start, content: [...content.values()], stop_reason: stopReason, usage }
}

export const anthropicProvider: ProviderType = {
  name: 'anthropic',
  label: 'Anthropic',
  defaultBaseUrl: 'https://api.anthropic.com',
  retention:
    'Anthropic has no retention setting that Holdfast could send. It may keep prompts for 30 days, or two years if they are flagged, unless your organisation has zero retention.',
  adapters: { chat: anthropic },
  agentRoutes: { '/v1/messages': { kind: 'anthropic', api: 'chat' } },
}
