import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { isRecord, type Json } from '#shared/model/json.ts'
import type { Reply } from './call.ts'

export interface Image {
  uri: string
  mediaType: string
  base64: string
}

export interface TurnToolCall {
  id: string
  name: string
  input: Json
}

/** A message in the form that every API can take. */
export type Turn =
  | { role: 'system'; text: string }
  | { role: 'user'; text: string; images: Image[] }
  | { role: 'assistant'; text: string; calls: TurnToolCall[]; echo: Reply['echo'] }
  | { role: 'tool'; text: string; callId: string; name: string; failed: boolean }

/** Some APIs pair a result with its call by id and some by name, so each result is given both. */
export function turnsOf(messages: StepDraft[], echoes: Reply['echo'][] = []): Turn[] {
  let replies = 0
  const turns: Turn[] = []
  let unanswered: TurnToolCall[] = []
  const toolImages: Image[] = []
  for (const [index, step] of messages.entries()) {
    const { role, text } = step
    const images = (step.images ?? []).map((uri) => imageOf(uri, role, index))
    if (role === 'system') turns.push({ role, text })
    else if (role === 'user') turns.push({ role, text, images })
    else if (role === 'assistant') {
      const calls = (step.toolCalls ?? []).map((call, at) => ({
        ...call,
        id: call.id ?? `call_${index}_${at}`,
      }))
      turns.push({ role, text, calls, echo: echoes[replies++] })
      unanswered = calls
    } else {
      const answered = callAnsweredBy(step, unanswered)
      unanswered = unanswered.filter((call) => call !== answered)
      turns.push({
        role,
        text: text || (step.failure ?? ''),
        callId: step.toolCallId ?? answered?.id ?? `call_${index}`,
        name: step.tool ?? answered?.name ?? 'tool',
        failed: step.failure !== undefined,
      })
      // Most APIs take images only from the user, and nothing may come between a turn's results.
      toolImages.push(...images)
      if (toolImages.length > 0 && messages[index + 1]?.role !== 'tool')
        turns.push({ role: 'user', text: '', images: toolImages.splice(0) })
    }
  }
  return turns
}

/** For APIs that take the system prompt apart from the messages. */
export function systemText(turns: Turn[]): string | undefined {
  return turns.flatMap((turn) => (turn.role === 'system' ? [turn.text] : [])).join('\n\n') || undefined
}

/** For APIs that want two sides to alternate, with all of a turn's tool results in one message. */
export function bySide<Part>(
  turns: Turn[],
  partsOf: (turn: Turn) => Part[],
): { isModel: boolean; parts: Part[] }[] {
  const sides: { isModel: boolean; parts: Part[] }[] = []
  for (const turn of turns) {
    const parts = partsOf(turn)
    const isModel = turn.role === 'assistant'
    const last = sides.at(-1)
    if (last?.isModel === isModel) last.parts.push(...parts)
    else if (parts.length > 0) sides.push({ isModel, parts })
  }
  return sides
}

/** Arguments that were not JSON are kept as text, and go back as the model wrote them. */
export function argumentText(input: Json): string {
  return typeof input === 'string' ? input : JSON.stringify(input ?? {})
}

export function argumentObject(input: Json): Record<string, unknown> {
  if (input === null) return {}
  return isRecord(input) ? input : { input }
}

function callAnsweredBy(step: StepDraft, calls: TurnToolCall[]): TurnToolCall | undefined {
  if (step.toolCallId) return calls.find((call) => call.id === step.toolCallId)
  return calls.find((call) => call.name === step.tool) ?? calls[0]
}

function imageOf(uri: string, role: StepDraft['role'], index: number): Image {
  if (role === 'system' || role === 'assistant')
    throw new HoldfastError(
      'bad-input',
      `Message ${index + 1} has an image, which a ${role} message can't carry.`,
    )
  const header = /^data:([^,;]{1,100})[^,]{0,100};base64,/i.exec(uri)
  if (!header?.[1])
    throw new HoldfastError('bad-input', `An image in message ${index + 1} is not a base64 data URI.`)
  return { uri, mediaType: header[1], base64: uri.slice(header[0].length) }
}
