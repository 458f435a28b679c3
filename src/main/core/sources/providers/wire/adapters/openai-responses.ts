import { amountOf, countOf, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import type { ToolCall } from '#shared/model/trace.ts'
import type { Adapter, Fields, Reading } from '../adapter.ts'
import { argumentText, type Turn } from '../conversation.ts'
import { namedSchema, OPENAI_CONVENTIONS } from '../openai-conventions.ts'
import { type Finishes, finishOf, joinedText, toolCallOf } from '../reply-fields.ts'

const FINISHES: Finishes = {
  completed: 'stop',
  max_output_tokens: 'length',
  max_messages: 'length',
  reasoning_deadline_exceeded: 'length',
  content_filter: 'refusal',
}

export const openaiResponses: Adapter = {
  ...OPENAI_CONVENTIONS,
  name: 'openai-responses',
  privacy: { store: false },
  path: () => '/responses',
  settings: ({ model, temperature, maxTokens, stream }) => ({
    model,
    temperature,
    max_output_tokens: maxTokens,
    stream,
    store: false,
  }),
  content: (turns, { tools, jsonSchema }) => ({
    input: turns.flatMap(items),
    // Left to itself, this API makes a tool's optional parameters required.
    tools: tools?.length
      ? tools.map(({ name, description, parameters }) => ({
          type: 'function',
          name,
          description,
          parameters,
          strict: false,
        }))
      : undefined,
    text: jsonSchema && { format: { type: 'json_schema', ...namedSchema(jsonSchema) } },
  }),
  read,
}

function items(turn: Turn): Fields[] {
  const { role, text } = turn
  if (turn.role === 'tool') return [{ type: 'function_call_output', call_id: turn.callId, output: text }]
  if (turn.role === 'assistant') {
    const calls = turn.calls.map(({ id, name, input }) => ({
      type: 'function_call',
      call_id: id,
      name,
      arguments: argumentText(input),
    }))
    return text ? [{ type: 'message', role, content: [{ type: 'output_text', text }] }, ...calls] : calls
  }
  if (turn.role === 'user' && turn.images.length > 0) {
    const images = turn.images.map(({ uri }) => ({ type: 'input_image', image_url: uri, detail: 'auto' }))
    return [{ role, content: text ? [{ type: 'input_text', text }, ...images] : images }]
  }
  return [{ role, content: text }]
}

// A stream's closing event repeats the whole response, so its deltas are not needed.
function read(documents: Fields[]): Reading {
  const last = documents.findLast((document) => document.response || document.status)
  const response = recordOf(last?.response ?? last)
  const { status, usage } = response
  if (response.error || status === 'failed' || status === 'cancelled')
    return { kind: 'error', error: response.error }
  if (status !== 'completed' && status !== 'incomplete') return { kind: 'unfinished' }
  const output = outputOf(response, documents)
  const ofType = (type: string): Fields[] => output.filter((item) => item.type === type)
  const parts = ofType('message').flatMap((item) => listOf(item.content))
  const thoughts = ofType('reasoning').flatMap((item) => [...listOf(item.summary), ...listOf(item.content)])
  const toolCalls = output.flatMap((item) => callOfItem(item) ?? [])
  const refusal = joinedText(parts, 'refusal')
  const rawFinish = textOf(dig(response, 'incomplete_details', 'reason')) ?? status
  return {
    kind: 'reply',
    reply: {
      text: joinedText(parts, 'text') || refusal,
      reasoning: joinedText(thoughts, 'text', '\n\n') || null,
      toolCalls,
      finish: refusal ? 'refusal' : finishOf(FINISHES, rawFinish, toolCalls),
      rawFinish,
      model: textOf(response.model),
      responseId: textOf(response.id),
      inputTokens: countOf(dig(usage, 'input_tokens')),
      cachedTokens: countOf(dig(usage, 'input_tokens_details', 'cached_tokens')),
      outputTokens: countOf(dig(usage, 'output_tokens')),
      costUsd: amountOf(dig(usage, 'cost')),
    },
  }
}

/** Agents also use custom tools, whose input is free text, and tools that the API itself defines. */
export function callOfItem({ type, call_id: id, name, ...item }: Fields): ToolCall | null {
  const kind = /^(.+)_call$/.exec(String(type))?.[1]
  if (kind !== 'function' && !(kind && id)) return null
  const input = item.arguments ?? item.input ?? item.action ?? item.operation
  return toolCallOf(id, kind === 'function' ? name : (name ?? kind), input)
}

// A gateway may close with no output, having sent each item as it was finished.
function outputOf(response: Fields, documents: Fields[]): Fields[] {
  const output = listOf(response.output)
  if (output.length > 0) return output.map(recordOf)
  return documents
    .filter(({ type }) => type === 'response.output_item.done')
    .map(({ item }) => recordOf(item))
}
