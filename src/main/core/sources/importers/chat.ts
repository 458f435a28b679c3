import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { isRecord, type Json } from '#shared/model/json.ts'
import type { ToolCall } from '#shared/model/trace.ts'

const ROLES = new Map<unknown, StepDraft['role']>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['assistant', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
])

/** One chat message, in OpenAI's shape or in Inspect's, which differ only in small ways. */
export function chatStep(message: unknown, index: number): StepDraft {
  const fields = recordOf(message)
  const role = ROLES.get(textOf(fields.role)?.toLowerCase())
  if (!role) throw new BadInput(`Message ${index + 1} has no role of system, user, assistant or tool.`)
  const content = readContent(fields.content)
  const toolCalls = [...listOf(fields.tool_calls).map(toolCall), ...content.toolCalls]
  const error = recordOf(fields.error)
  return {
    role,
    text: content.text || (textOf(fields.refusal) ?? ''),
    reasoning:
      content.reasoning || (textOf(fields.reasoning_content) ?? textOf(fields.reasoning) ?? undefined),
    toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
    tool: role === 'tool' ? (textOf(fields.function) ?? textOf(fields.name) ?? undefined) : undefined,
    toolCallId: textOf(fields.tool_call_id) ?? textOf(listOf(fields.tool_call_ids)[0]) ?? undefined,
    failure: textOf(error.message) ?? textOf(error.type) ?? undefined,
    images: content.images,
  }
}

export function countToolCalls(steps: StepDraft[]): number {
  return steps.reduce((count, step) => count + (step.toolCalls?.length ?? 0), 0)
}

export function firstPrompt(steps: StepDraft[]): string | undefined {
  return steps.find((step) => step.role === 'user')?.text || undefined
}

/** Each call to a model repeats the conversation so far. This gives a function that keeps only what is new in one. */
export function newMessages(): (conversation: StepDraft[]) => StepDraft[] {
  const shown = new Map<string, number>()
  return (conversation) => {
    const met = new Map<string, number>()
    return conversation.filter(({ role, text, toolCalls = [], toolCallId }) => {
      const key = sha256(
        JSON.stringify([role, text.trim(), toolCalls.map(({ id, name }) => id ?? name), toolCallId]),
      )
      const count = (met.get(key) ?? 0) + 1
      met.set(key, count)
      if (count <= (shown.get(key) ?? 0)) return false
      shown.set(key, count)
      return true
    })
  }
}

/** A result names the call that it answers, and reads better with that call's tool. */
export function withToolNames(steps: StepDraft[]): StepDraft[] {
  const names = new Map<string | null | undefined, string>()
  return steps.map((step) => {
    for (const { id, name } of step.toolCalls ?? []) names.set(id, name)
    return step.role === 'tool' && !step.tool ? { ...step, tool: names.get(step.toolCallId) } : step
  })
}

/** Base64 without a header, as some tools store a picture, becomes a data URI. */
export function asDataUri(image: string): string {
  return /^(iVBORw0KGgo|\/9j\/|R0lGOD|UklGR)/.test(image) ? `data:;base64,${image}` : image
}

export function lastAnswer(steps: StepDraft[]): string | null {
  return steps.findLast((step) => step.role === 'assistant')?.text ?? null
}

interface Content {
  text: string
  reasoning: string
  images: string[]
  toolCalls: ToolCall[]
}

function readContent(content: unknown): Content {
  const texts: string[] = []
  const thoughts: string[] = []
  const images: string[] = []
  const toolCalls: ToolCall[] = []
  for (const part of Array.isArray(content) ? content : [content ?? '']) {
    if (!isRecord(part)) texts.push(Array.isArray(part) ? JSON.stringify(part) : String(part))
    else if (typeof part.text === 'string') texts.push(part.text)
    else if (part.type === 'reasoning' || part.type === 'thinking') thoughts.push(reasoningOf(part))
    else if (/image/.test(textOf(part.type) ?? '')) images.push(imageOf(part))
    else if (part.type === 'tool_use') {
      toolCalls.push(toolCall(part))
      if (textOf(part.result)) texts.push(String(part.result))
    } else if (part.type === 'tool_result') texts.push(readContent(part.content).text)
    else if (typeof part.type === 'string')
      texts.push(textOf(part.refusal) ?? `[${part.type} content, not imported]`)
    else texts.push(JSON.stringify(part))
  }
  return { text: texts.join('\n'), reasoning: thoughts.join('\n\n'), images, toolCalls }
}

function reasoningOf(part: Record<string, unknown>): string {
  const readable = part.redacted ? null : (textOf(part.reasoning) ?? textOf(part.thinking))
  return readable ?? textOf(part.summary) ?? (part.redacted ? '[withheld by the provider]' : '')
}

function imageOf(part: Record<string, unknown>): string {
  const { media_type: mediaType, data, url } = recordOf(part.source)
  if (textOf(data)) return `data:${textOf(mediaType) ?? ''};base64,${data}`
  return (
    textOf(part.image) ??
    textOf(dig(part, 'image_url', 'url')) ??
    textOf(part.image_url) ??
    textOf(url) ??
    'no source given'
  )
}

export function toolCall(call: unknown): ToolCall {
  const outer = recordOf(call)
  const inner = isRecord(outer.function) ? outer.function : outer
  return {
    id: textOf(outer.id),
    name: textOf(outer.function) ?? textOf(inner.name) ?? 'unnamed tool',
    input: argumentsOf(inner.arguments ?? inner.input ?? null),
  }
}

// A model's arguments are often not the JSON they should be; the reviewer must then see them as written.
function argumentsOf(value: unknown): Json {
  try {
    return (typeof value === 'string' ? parseJson(value) : value) as Json
  } catch {
    return value as Json
  }
}

/** Items of OpenAI's Responses API. A reply's reasoning, text and calls become one step. */
export function responseSteps(items: unknown[]): StepDraft[] {
  const steps: StepDraft[] = []
  const reply = (): StepDraft => {
    if (steps.at(-1)?.role !== 'assistant') steps.push({ role: 'assistant', text: '' })
    return steps.at(-1) as StepDraft
  }
  const joined = (...texts: unknown[]): string => texts.filter(Boolean).join('\n\n')

  for (const [index, item] of items.map(recordOf).entries()) {
    const type = textOf(item.type) ?? 'message'
    if (type.endsWith('_call_output')) {
      steps.push(chatStep({ role: 'tool', tool_call_id: item.call_id, content: item.output }, index))
    } else if (type.endsWith('_call')) {
      const {
        call_id: id,
        name = type.replace(/_call$/, ''),
        action,
        input = action,
        arguments: given = input,
      } = item
      reply().toolCalls = [...(reply().toolCalls ?? []), toolCall({ id, name, arguments: given })]
    } else if (type === 'reasoning') {
      const thoughts = [...listOf(item.summary), ...listOf(item.content)].map((part) => dig(part, 'text'))
      reply().reasoning = joined(reply().reasoning, ...thoughts) || undefined
    } else if (type === 'message') {
      const step = chatStep(item, index)
      if (step.role === 'assistant') reply().text = joined(reply().text, step.text)
      else steps.push(step)
    }
  }
  return steps
}
