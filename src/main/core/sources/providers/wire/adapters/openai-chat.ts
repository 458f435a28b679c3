import { amountOf, countOf, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { isRecord } from '#shared/model/json.ts'
import type { Adapter, Fields, Reading } from '../adapter.ts'
import type { ModelRequest } from '../call.ts'
import { argumentText, type Turn } from '../conversation.ts'
import { functionTools, namedSchema, OPENAI_CONVENTIONS } from '../openai-conventions.ts'
import { type Finishes, finishOf, joinedText, toolCallOf } from '../reply-fields.ts'

const FINISHES: Finishes = {
  stop: 'stop',
  eos: 'stop',
  tool_calls: 'tool-calls',
  function_call: 'tool-calls',
  length: 'length',
  content_filter: 'refusal',
}

export const openaiChat: Adapter = {
  ...OPENAI_CONVENTIONS,
  name: 'openai-chat',
  path: () => '/chat/completions',
  settings: (request) => ({
    ...chatSettings(request),
    max_completion_tokens: request.maxTokens,
    store: false,
  }),
  content: (turns, request) => ({
    messages: turns.map(message),
    tools: functionTools(request),
    response_format: request.jsonSchema && {
      type: 'json_schema',
      json_schema: namedSchema(request.jsonSchema),
    },
  }),
  read,
}

export function chatSettings({ model, temperature, seed, stream }: ModelRequest): Fields {
  return { model, temperature, seed, stream, stream_options: stream ? { include_usage: true } : undefined }
}

function message(turn: Turn): Fields {
  const { role, text } = turn
  if (turn.role === 'tool') return { role, tool_call_id: turn.callId, content: text }
  if (turn.role === 'assistant' && turn.calls.length > 0) {
    const calls = turn.calls.map(({ id, name, input }) => ({
      id,
      type: 'function',
      function: { name, arguments: argumentText(input) },
    }))
    return { role, content: text || null, tool_calls: calls }
  }
  if (turn.role === 'user' && turn.images.length > 0) {
    const images = turn.images.map(({ uri }) => ({ type: 'image_url', image_url: { url: uri } }))
    return { role, content: text ? [{ type: 'text', text }, ...images] : images }
  }
  return { role, content: text }
}

interface PartialCall {
  index: unknown
  id: string | null
  name: string | null
  input: string
}

function read(documents: Fields[]): Reading {
  let text = ''
  let reasoning = ''
  let refusal = ''
  let rawFinish: string | null = null
  let isWhole = false
  let usage: Fields = {}
  const calls: PartialCall[] = []
  for (const document of documents) {
    const choice = recordOf(listOf(document.choices)[0])
    if (choice.error) return { kind: 'error', error: choice.error }
    const part = recordOf(choice.delta ?? choice.message)
    isWhole = isRecord(choice.message) && documents.length === 1
    text += textOf(part.content) ?? joinedText(listOf(part.content), 'text')
    reasoning += textOf(part.reasoning_content) ?? textOf(part.reasoning) ?? ''
    refusal += textOf(part.refusal) ?? ''
    for (const piece of listOf(part.tool_calls)) addPiece(calls, recordOf(piece), isWhole)
    rawFinish = textOf(choice.finish_reason) ?? rawFinish
    if (isRecord(document.usage)) usage = document.usage
  }
  if (rawFinish === 'error' || rawFinish === 'abort') return { kind: 'error', error: null }
  if (rawFinish === null && !isWhole) return { kind: 'unfinished' }
  if (rawFinish === null && !text && !refusal && calls.length === 0) return { kind: 'empty' }
  const toolCalls = calls.map(({ id, name, input }) => toolCallOf(id, name, input))
  return {
    kind: 'reply',
    reply: {
      text: text || refusal,
      reasoning: reasoning || null,
      toolCalls,
      finish: refusal ? 'refusal' : finishOf(FINISHES, rawFinish, toolCalls),
      rawFinish,
      model: textOf(documents.findLast((document) => document.model)?.model),
      responseId: textOf(documents.find((document) => document.id)?.id),
      inputTokens: countOf(usage.prompt_tokens),
      cachedTokens:
        countOf(dig(usage, 'prompt_tokens_details', 'cached_tokens')) ??
        countOf(dig(documents.at(-1), 'timings', 'cache_n')),
      outputTokens: countOf(usage.completion_tokens),
      costUsd: amountOf(usage.cost),
    },
  }
}

// Some servers number every call 0, or none at all, so a new id also starts a new call.
function addPiece(calls: PartialCall[], piece: Fields, isWhole: boolean): void {
  const id = textOf(piece.id)
  const { name, arguments: input } = recordOf(piece.function)
  const text = isRecord(input) ? JSON.stringify(input) : (textOf(input) ?? '')
  const open = isWhole ? undefined : calls.findLast((call) => call.index === piece.index)
  if (!open || (id && open.id && id !== open.id)) {
    calls.push({ index: piece.index, id, name: textOf(name), input: text })
    return
  }
  open.id ??= id
  open.name ??= textOf(name)
  open.input += text
}
