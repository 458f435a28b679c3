import { asText, recordOf, textOf } from '#core/lib/documents/loose.ts'
import type { Json } from '#shared/model/json.ts'
import type { ToolCall } from '#shared/model/trace.ts'
import type { Reply } from './call.ts'
import { type Fault, final, passing } from './fault.ts'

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

// One list for all APIs, because gateways pass on each other's reasons. A later attempt may get past the first kind.
const PASSING_FAULT =
  /^(malformed_response|continuation|pause_turn|schema_enforcement_failed|insufficient_system_resource|network_error|other|finish_reason_unspecified)$/i
const LASTING_FAULT = /^(pup_limited_disabled|missing_thought_signature)$/i

export function isFault(reason: unknown): boolean {
  return PASSING_FAULT.test(asText(reason)) || LASTING_FAULT.test(asText(reason))
}

/** Why a reply that came whole is still not the model's answer, if it isn't. */
export function faultIn({ finish, rawFinish, text, toolCalls }: Reply): Fault | null {
  if (finish === 'refusal') return null
  const reason = rawFinish ?? ''
  if (LASTING_FAULT.test(reason))
    return final(
      `stopped with ${reason}`,
      /^pup/i.test(reason) ? 'The provider has limited or disabled this account.' : null,
    )
  if (PASSING_FAULT.test(reason)) return passing(`stopped with ${reason}`)
  return finish === 'other' && !text && toolCalls.length === 0
    ? passing('stopped for an unknown reason, with no answer')
    : null
}
