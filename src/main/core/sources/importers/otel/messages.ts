import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { asText, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { asDataUri, chatStep, toolCall } from '../chat.ts'

type Fields = Record<string, unknown>

const ROLES = new Map<unknown, string>([
  ['model', 'assistant'],
  ['ai', 'assistant'],
  ['human', 'user'],
])

/** What a model call was given and what it answered, in whichever convention its span follows. */
export function messagesOf(attributes: Fields): { input: StepDraft[]; output: StepDraft[] } {
  const read = (usualRole: string, structured: string, genAi: string, openInference: string): StepDraft[] => {
    const flat = [
      ...indexed(attributes, genAi),
      ...indexed(attributes, openInference).map((each) => under(each, 'message')),
    ]
    return flat.length > 0
      ? flat.map((message) => flatStep(message, usualRole))
      : structuredSteps(attributes[structured], usualRole)
  }
  const output = read('assistant', 'gen_ai.output.messages', 'gen_ai.completion', 'llm.output_messages')
  const instructions = attributes['gen_ai.system_instructions']
  return {
    input: [
      ...(instructions ? structuredSteps([{ role: 'system', parts: decoded(instructions) }], 'system') : []),
      ...read('user', 'gen_ai.input.messages', 'gen_ai.prompt', 'llm.input_messages'),
    ],
    output: output.length > 0 ? output : plainOutput(attributes['gen_ai.output']),
  }
}

/** Some libraries write a reply as its text, or as a list of the tools that it calls. */
function plainOutput(output: unknown): StepDraft[] {
  if (output === undefined) return []
  const calls = listOf(decoded(output))
    .map(recordOf)
    .filter((call) => 'tool.name' in call)
  const toolCalls = calls.map((call) => toolCall({ name: call['tool.name'], arguments: call['tool.args'] }))
  return [
    calls.length > 0
      ? { role: 'assistant', text: '', toolCalls }
      : { role: 'assistant', text: asText(output) },
  ]
}

function under(fields: Fields, prefix: string): Fields {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]) =>
      key.startsWith(`${prefix}.`) ? [[key.slice(prefix.length + 1), value]] : [],
    ),
  )
}

/** A list that was flattened into keys such as PREFIX.0.role. */
function indexed(fields: Fields, prefix: string): Fields[] {
  const entries = Object.entries(under(fields, prefix)).filter(([key]) => /^\d+\./.test(key))
  return [...Map.groupBy(entries, ([key]) => Number.parseInt(key, 10))]
    .sort(([a], [b]) => a - b)
    .map(([, own]) => Object.fromEntries(own.map(([key, value]) => [key.slice(key.indexOf('.') + 1), value])))
}

function roleOf(role: unknown, usual: string): string {
  return (
    ROLES.get(role) ??
    (/^(system|developer|user|assistant|tool|function)$/.test(asText(role)) ? asText(role) : usual)
  )
}

function flatStep(message: Fields, usualRole: string): StepDraft {
  const parts = indexed(message, 'contents').map((part) => {
    const image = textOf(part['message_content.image.image.url'])
    return image ? { type: 'image', image } : { text: asText(part['message_content.text']) }
  })
  const calls = indexed(message, 'tool_calls').map((call) => ({
    id: call.id ?? call['tool_call.id'],
    name: call.name ?? call['tool_call.function.name'],
    arguments: call.arguments ?? call['tool_call.function.arguments'],
  }))
  const content = parts.length > 0 ? parts : asText(message.content)
  return chatStep({ ...message, role: roleOf(message.role, usualRole), content, tool_calls: calls }, 0)
}

function structuredSteps(messages: unknown, usualRole: string): StepDraft[] {
  return listOf(decoded(messages)).flatMap((message) => {
    const parts = [dig(message, 'parts') ?? dig(message, 'content') ?? []]
      .flat()
      .map((part): Fields => (typeof part === 'string' ? { type: 'text', content: part } : recordOf(part)))
    const ofType = (...types: string[]): Fields[] => parts.filter((part) => types.includes(asText(part.type)))
    const joined = (type: string): string =>
      ofType(type)
        .map((part) => asText(part.content ?? part.text))
        .join('\n')
    const results = ofType('tool_call_response', 'tool-result').map(
      (part): StepDraft => ({
        role: 'tool',
        text: asText(part.response ?? part.result ?? part.output),
        toolCallId: textOf(part.id ?? part.toolCallId) ?? undefined,
      }),
    )
    if (results.length > 0 && results.length === parts.length) return results
    const { role } = chatStep({ role: roleOf(dig(message, 'role'), usualRole) }, 0)
    const toolCalls = [
      ...ofType('tool_call', 'tool_use'),
      ...ofType('tool-call').map((part) => ({
        ...part,
        id: part.toolCallId,
        name: part.toolName,
        input: part.input ?? part.args,
      })),
      ...listOf(dig(message, 'tool_calls')),
    ].map(toolCall)
    const images = ofType('blob', 'uri')
      .filter((part) => part.modality === 'image')
      .map((part) => asDataUri(asText(part.content ?? part.uri)))
    return [
      ...results,
      {
        role,
        text: joined('text'),
        reasoning: joined('reasoning') || undefined,
        toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
        toolCallId: textOf(dig(message, 'tool_call_id')) ?? undefined,
        images,
      },
    ]
  })
}

/** An exporter that has no structured attributes writes them as JSON text, and may cut that short. */
function decoded(value: unknown): unknown {
  try {
    return typeof value === 'string' ? parseJson(value) : value
  } catch {
    return [{ type: 'text', content: value }]
  }
}
