import type { ResponseCreateParams, ResponseInputItem } from 'openai/resources/responses/responses'
import { dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import type { ToolCall } from '#shared/model/trace.ts'
import type { Adapter, Fields, Reading } from '../adapter.ts'
import { argumentText, type Turn } from '../conversation.ts'
import { namedSchema, OPENAI_CONVENTIONS, usageIn } from '../openai-conventions.ts'
import { type Finishes, finishOf, joinedText, toolCallOf } from '../reply-fields.ts'

type Body = Partial<ResponseCreateParams>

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
  settings: ({ model, temperature, stream, echoes, effort, without }): Body => ({
    model,
    temperature,
    stream,
    // A summary is all of the reasoning that a reviewer can read.
    reasoning:
      effort && effort !== 'none' && !without?.includes('reasoning summary')
        ? { summary: 'auto' }
        : undefined,
    // Nothing is stored, so the model's reasoning must come with its reply to go back in the next turn.
    include:
      echoes && !without?.includes('encrypted reasoning') ? ['reasoning.encrypted_content'] : undefined,
  }),
  effort: (effort): Body => ({ reasoning: { effort } }),
  cap: (tokens): Body => ({ max_output_tokens: tokens }),
  content: (turns, { tools, jsonSchema }): Body => ({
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

function items(turn: Turn): ResponseInputItem[] {
  const { text } = turn
  if (turn.role === 'tool') return [{ type: 'function_call_output', call_id: turn.callId, output: text }]
  if (turn.role === 'assistant') {
    if (turn.echo) return turn.echo as unknown as ResponseInputItem[]
    const calls = turn.calls.map(({ id, name, input }) => ({
      type: 'function_call' as const,
      call_id: id,
      name,
      arguments: argumentText(input),
    }))
    // The SDK's type wants the id of a stored message too, which the API does not.
    const said = {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text }],
    } as ResponseInputItem
    return text ? [said, ...calls] : calls
  }
  if (turn.role === 'user' && turn.images.length > 0) {
    const images = turn.images.map(
      ({ uri }) => ({ type: 'input_image', image_url: uri, detail: 'auto' }) as const,
    )
    return [{ role: 'user', content: text ? [{ type: 'input_text', text }, ...images] : images }]
  }
  return [{ role: turn.role, content: text }]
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
  // Commentary is what the model says on its way, and no part of its answer.
  const isThought = ({ type, phase }: Fields): boolean => type === 'reasoning' || phase === 'commentary'
  const parts = ofType('message')
    .filter((item) => !isThought(item))
    .flatMap((item) => listOf(item.content))
  const thoughts = output
    .filter(isThought)
    .flatMap((item) => [...listOf(item.summary), ...listOf(item.content)])
  const toolCalls = output.flatMap((item) => callOfItem(item) ?? [])
  const refusal = joinedText(parts, 'refusal')
  const rawFinish = textOf(dig(response, 'incomplete_details', 'reason')) ?? status
  if (status === 'incomplete' && !Object.hasOwn(FINISHES, rawFinish)) return { kind: 'unfinished' }
  return {
    kind: 'reply',
    reply: {
      text: joinedText(parts, 'text') || refusal,
      reasoning: joinedText(thoughts, 'text', '\n\n') || null,
      toolCalls,
      echo: output.some((item) => isThought(item) || item.phase) ? output : undefined,
      finish: refusal ? 'refusal' : finishOf(FINISHES, rawFinish, toolCalls),
      rawFinish,
      model: textOf(response.model),
      responseId: textOf(response.id),
      ...usageIn(recordOf(usage), 'input_tokens', 'output_tokens'),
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
