import { recordOf, textOf } from '#core/lib/documents/loose.ts'
import type { Json } from '#shared/model/json.ts'
import type { ToolCall } from '#shared/model/trace.ts'
import type { Reply } from './call.ts'

export type Finishes = Readonly<Record<string, Reply['finish']>>

/** Providers keep adding reasons, and several report a plain stop after calling tools. */
export function finishOf(finishes: Finishes, raw: string | null, toolCalls: ToolCall[]): Reply['finish'] {
  const finish = (raw !== null && Object.hasOwn(finishes, raw) && finishes[raw]) || 'other'
  return toolCalls.length > 0 && (finish === 'stop' || raw === null) ? 'tool-calls' : finish
}

export function toolCallOf(id: unknown, name: unknown, input: unknown): ToolCall {
  return { id: textOf(id), name: textOf(name) ?? 'unnamed tool', input: inputOf(input) }
}

export function joinedText(items: unknown[], field: string, separator = ''): string {
  return items.flatMap((item) => textOf(recordOf(item)[field]) ?? []).join(separator)
}

export function namesIn(list: unknown, field: string): string[] | null {
  return Array.isArray(list) ? list.flatMap((item) => textOf(recordOf(item)[field]) ?? []) : null
}

// Malformed arguments are the model's answer, so they are kept as written.
function inputOf(input: unknown): Json {
  if (typeof input !== 'string') return (input ?? {}) as Json
  try {
    return JSON.parse(input || '{}')
  } catch {
    return input
  }
}
