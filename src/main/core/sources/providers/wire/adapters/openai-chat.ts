import type {
  ChatCompletionCreateParams,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions'
import { answerStartIn } from '#core/benchmark/scoring/inline-reasoning.ts'
import { asText, countOf, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { isRecord } from '#shared/model/json.ts'
import type { Adapter, Fields, Reading } from '../adapter.ts'
import type { ModelRequest } from '../call.ts'
import { argumentText, type Turn } from '../conversation.ts'
import { functionTools, namedSchema, OPENAI_CONVENTIONS, usageIn } from '../openai-conventions.ts'
import { type Finishes, finishOf, isFault, joinedText, toolCallOf } from '../reply-fields.ts'

type Body = Partial<ChatCompletionCreateParams>

const FINISHES: Finishes = {
  stop: 'stop',
  eos: 'stop',
  tool_calls: 'tool-calls',
  function_call: 'tool-calls',
  length: 'length',
  model_length: 'length',
  content_filter: 'refusal',
  sensitive: 'refusal',
}

export const openaiChat: Adapter = {
  ...OPENAI_CONVENTIONS,
  name: 'openai-chat',
  path: () => '/chat/completions',
  privacy: { store: false },
  settings: chatSettings,
  effort: (level): Body => ({ reasoning_effort: level }),
  cap: (tokens): Body => ({ max_completion_tokens: tokens }),
  content: (turns, request): Body => ({
    messages: turns.map(message),
    tools: functionTools(request),
    response_format: request.jsonSchema && {
      type: 'json_schema',
      json_schema: namedSchema(request.jsonSchema),
    },
  }),
  read,
}

function chatSettings({ model, temperature, seed, stream }: ModelRequest): Body {
  return { model, temperature, seed, stream, stream_options: stream ? { include_usage: true } : undefined }
}

function message(turn: Turn): ChatCompletionMessageParam {
  const { text } = turn
  if (turn.role === 'tool') return { role: 'tool', tool_call_id: turn.callId, content: text }
  if (turn.role === 'assistant') {
    // The first is the message's own fields, and the rest are those of its calls.
    const [own, ...ofCalls] = turn.echo ?? []
    if (turn.calls.length === 0) return { role: 'assistant', content: text, ...own }
    const calls = turn.calls.map(({ id, name, input }, index) => ({
      id,
      type: 'function' as const,
      function: { name, arguments: argumentText(input) },
      ...ofCalls[index],
    }))
    return { role: 'assistant', content: text || null, ...own, tool_calls: calls }
  }
  if (turn.role === 'user' && turn.images.length > 0) {
    const images = turn.images.map(({ uri }) => ({ type: 'image_url' as const, image_url: { url: uri } }))
    return { role: 'user', content: text ? [{ type: 'text', text }, ...images] : images }
  }
  return { role: turn.role, content: text }
}

interface PartialCall {
  index: unknown
  id: string | null
  name: string | null
  input: string
  /** Where Gemini's compatible API puts a thought signature. */
  extra?: unknown
}

function read(documents: Fields[]): Reading {
  let text = ''
  // Each under the name that the server gave it, which is the name that it wants back.
  const thoughts: { reasoning_content?: string; reasoning?: string; reasoning_details?: Fields[] } = {}
  const chunks: unknown[] = []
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
    chunks.push(...listOf(part.content))
    for (const name of ['reasoning_content', 'reasoning'] as const)
      if (typeof part[name] === 'string') thoughts[name] = (thoughts[name] ?? '') + part[name]
    for (const piece of listOf(part.reasoning_details))
      thoughts.reasoning_details = withDetail(thoughts.reasoning_details, recordOf(piece), isWhole)
    refusal += textOf(part.refusal) ?? ''
    for (const piece of listOf(part.tool_calls)) addPiece(calls, recordOf(piece), isWhole)
    // OpenRouter reports some of its hosts' faults as a plain stop.
    rawFinish = isFault(choice.native_finish_reason)
      ? String(choice.native_finish_reason)
      : (textOf(choice.finish_reason) ?? rawFinish)
    if (isRecord(document.usage)) usage = document.usage
  }
  if (rawFinish === 'error' || rawFinish === 'abort') return { kind: 'error', error: null }
  if (rawFinish === null && !isWhole) return { kind: 'unfinished' }
  if (rawFinish === null && !text && !refusal && calls.length === 0) return { kind: 'empty' }
  const toolCalls = calls.map(({ id, name, input }) => toolCallOf(id, name, input))
  // Mistral's reasoning is a kind of content.
  const inChunks = joinedText(
    chunks.flatMap((chunk) => listOf(dig(chunk, 'thinking'))),
    'text',
  )
  const content = inChunks
    ? [
        { type: 'thinking', thinking: [{ type: 'text', text: inChunks }] },
        ...(text ? [{ type: 'text', text }] : []),
      ]
    : text
  const hasEcho =
    Object.keys(thoughts).length > 0 ||
    inChunks !== '' ||
    answerStartIn(text) > 0 ||
    calls.some(({ extra }) => extra)
  const counts = usageIn(usage, 'prompt_tokens', 'completion_tokens')
  return {
    kind: 'reply',
    reply: {
      text: text || refusal,
      reasoning:
        thoughts.reasoning_content ||
        thoughts.reasoning ||
        inChunks ||
        joinedText(thoughts.reasoning_details ?? [], 'text') ||
        null,
      toolCalls,
      echo: hasEcho
        ? [
            { ...(content && { content }), ...thoughts },
            ...calls.map(({ extra }) => ({ extra_content: extra })),
          ]
        : undefined,
      finish: refusal ? 'refusal' : finishOf(FINISHES, rawFinish, toolCalls),
      rawFinish,
      model: textOf(documents.findLast((document) => document.model)?.model),
      responseId: textOf(documents.find((document) => document.id)?.id),
      ...counts,
      cachedTokens: counts.cachedTokens ?? countOf(dig(documents.at(-1), 'timings', 'cache_n')),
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
    calls.push({ index: piece.index, id, name: textOf(name), input: text, extra: piece.extra_content })
    return
  }
  open.id ??= id
  open.name ??= textOf(name)
  open.input += text
  open.extra ??= piece.extra_content
}

/** A stream brings each of OpenRouter's blocks of reasoning in pieces, with its signature last. */
function withDetail(details: Fields[] = [], piece: Fields, isWhole: boolean): Fields[] {
  const open = details.at(-1)
  const field = piece.type === 'reasoning.summary' ? 'summary' : 'text'
  if (
    isWhole ||
    !open ||
    open.type !== piece.type ||
    open.index !== piece.index ||
    open.signature ||
    'data' in piece
  )
    return [...details, piece]
  const stated = Object.fromEntries(Object.entries(piece).filter(([, value]) => value))
  return details.with(-1, { ...open, ...stated, [field]: asText(open[field]) + asText(piece[field]) })
}
