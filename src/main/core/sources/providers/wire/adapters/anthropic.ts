import type {
  Base64ImageSource,
  ContentBlockParam,
  MessageCreateParams,
  MessageParam,
  Tool,
} from '@anthropic-ai/sdk/resources/messages/messages'
import { countOf, dig, listOf, recordOf, sumKnown, textOf } from '#core/lib/documents/loose.ts'
import type { ToolCall } from '#shared/model/trace.ts'
import type { Adapter, Fields, ProviderType, Reading } from '../adapter.ts'
import { argumentObject, bySide, systemText, type Turn } from '../conversation.ts'
import { OPENAI_CONVENTIONS } from '../openai-conventions.ts'
import { type Finishes, finishOf, joinedText, toolCallOf } from '../reply-fields.ts'

// The SDK no longer lists a temperature, which only older models take.
type Body = Partial<MessageCreateParams> & { temperature?: number }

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
  settings: ({ model, temperature, stream }): Body => ({ model, temperature, stream }),
  effort: (level): Body =>
    level === 'none'
      ? { thinking: { type: 'disabled' } }
      : {
          thinking: { type: 'adaptive', display: 'summarized' },
          output_config: { effort: level === 'minimal' ? 'low' : level },
        },
  cap: (tokens): Body => ({ max_tokens: tokens }),
  needsCap: true,
  content: (turns, { tools, jsonSchema, echoes }): Body => ({
    system: systemText(turns),
    messages: messagesOf(turns, echoes !== undefined),
    tools: tools?.length
      ? tools.map(({ name, description, parameters }) => ({
          name,
          description,
          input_schema: parameters as Tool.InputSchema,
        }))
      : undefined,
    output_config: jsonSchema && { format: { type: 'json_schema', schema: jsonSchema.schema } },
  }),
  read,
  modelsPath: '/models?limit=1000',
}

/**
 * Only what carries a mark is cached. A conversation marks its end for the next turn to read, and the end of the last
 * turn, which a reply with many calls would put too far back to be found.
 */
function messagesOf(turns: Turn[], isCached: boolean): MessageParam[] {
  const sides = bySide(turns, blocks)
  for (const { parts } of isCached ? sides.filter(({ isModel }) => !isModel).slice(-2) : [])
    Object.assign(parts.at(-1) ?? {}, { cache_control: { type: 'ephemeral' } })
  return sides.map(({ isModel, parts }) => ({ role: isModel ? 'assistant' : 'user', content: parts }))
}

function blocks(turn: Turn): ContentBlockParam[] {
  // An empty text block is a 400.
  const text = turn.text ? [{ type: 'text' as const, text: turn.text }] : []
  switch (turn.role) {
    case 'system':
      return []
    case 'user':
      return [
        ...text,
        ...turn.images.map(
          ({ mediaType, base64 }): ContentBlockParam => ({
            type: 'image',
            source: {
              type: 'base64',
              media_type: mediaType as Base64ImageSource['media_type'],
              data: base64,
            },
          }),
        ),
      ]
    case 'assistant':
      if (turn.echo) return [...turn.echo] as unknown as ContentBlockParam[]
      return [
        ...text,
        ...turn.calls.map(
          ({ id, name, input }): ContentBlockParam => ({
            type: 'tool_use',
            id,
            name,
            input: argumentObject(input),
          }),
        ),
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
  const callOf = (block: Fields): ToolCall =>
    toolCallOf(block.id, block.name, block.partial_json || block.input)
  const toolCalls = content.filter((block) => block.type === 'tool_use').map(callOf)
  const echo = content
    .filter(({ type, text }) => type !== 'text' || text)
    .map((block) =>
      block.type === 'tool_use'
        ? { ...block, partial_json: undefined, input: argumentObject(callOf(block).input) }
        : block,
    )
  const usage = recordOf(message.usage)
  const fresh = countOf(usage.input_tokens)
  const cached = countOf(usage.cache_read_input_tokens)
  return {
    kind: 'reply',
    reply: {
      text: joinedText(content, 'text'),
      reasoning: joinedText(content, 'thinking', '\n\n') || null,
      toolCalls,
      echo: content.some(({ type }) => /thinking$/.test(String(type))) ? echo : undefined,
      finish: finishOf(FINISHES, rawFinish, toolCalls),
      rawFinish,
      model: textOf(message.model),
      responseId: textOf(message.id),
      inputTokens:
        fresh === null ? null : sumKnown([fresh, cached, countOf(usage.cache_creation_input_tokens)]),
      cachedTokens: cached,
      cacheWriteTokens: countOf(usage.cache_creation_input_tokens) || undefined,
      hourWriteTokens: countOf(dig(usage.cache_creation, 'ephemeral_1h_input_tokens')) || undefined,
      outputTokens: countOf(usage.output_tokens),
      costUsd: null,
    },
  }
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
      for (const field of ['text', 'thinking', 'signature', 'partial_json'])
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
