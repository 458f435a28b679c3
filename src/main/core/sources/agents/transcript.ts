import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import type { ToolCall } from '#shared/model/trace.ts'
import { chatStep } from '../importers/chat.ts'
import type { Fields } from '../providers/wire/adapter.ts'
import { callOfItem } from '../providers/wire/adapters/openai-responses.ts'

// How Codex, mini-swe-agent and Claude Code begin a command's result.
const EXIT_CODE = /^(?:Process exited with code |Exit code:? |<returncode>|\s*\{?\s*"returncode": )(-?\d+)/m
const HEAD_OF_RESULT = 200

/**
 * Every request repeats its conversation, and an agent may hold several. This gives each request's messages that
 * no earlier one had. A message is known by the reply that it follows, so the same words said twice are kept twice.
 */
export function newMessages(): (body: Fields) => StepDraft[] {
  const seen = new Set<string>()
  return (body) => {
    const isFirst = seen.size === 0
    const counts = new Map<string, number>()
    const calls = new Map<string | null | undefined, ToolCall>()
    let after = ''
    return messagesIn(body).flatMap((step) => {
      if (step.role === 'assistant') {
        after = sha256(JSON.stringify([step.text, step.toolCalls]))
        for (const call of step.toolCalls ?? []) calls.set(call.id, call)
        // Later ones were recorded as replies. Those of the first request are the agent's own examples.
        return isFirst ? step : []
      }
      // A result goes by its call, since agents shorten and regroup old ones.
      const call = calls.get(step.toolCallId)
      const key = sha256(JSON.stringify(call ?? [after, step.role, step.text]))
      const count = (counts.get(key) ?? 0) + 1
      counts.set(key, count)
      if (seen.has(`${key} ${count}`)) return []
      seen.add(`${key} ${count}`)
      if (step.role !== 'tool') return step
      return {
        ...step,
        tool: step.tool ?? call?.name,
        failure: failureIn(step.text) ?? step.failure,
      }
    })
  }
}

function failureIn(result: string): string | undefined {
  const code = EXIT_CODE.exec(result.slice(0, HEAD_OF_RESULT))?.[1]
  return code && code !== '0' ? `Exit code ${code}` : undefined
}

/** The conversation in a request to any of the three APIs. */
function messagesIn({ system, instructions, messages, input }: Fields): StepDraft[] {
  const items = typeof input === 'string' ? [{ role: 'user', content: input }] : listOf(messages ?? input)
  return [{ role: 'system', content: system ?? instructions }, ...items.map(recordOf)].flatMap(stepsOf)
}

function stepsOf(item: Fields): StepDraft[] {
  const call = callOfItem(item)
  if (call) return [{ role: 'assistant', text: '', toolCalls: [call] }]
  if (String(item.type).endsWith('_output')) return [resultOf(item.call_id, item.output ?? item.tools)]
  if (item.role === 'assistant' || item.role === 'tool') return [chatStep(item, 0)]
  if (item.role === undefined) return []
  const role = item.role === 'system' || item.role === 'developer' ? 'system' : 'user'
  // Part by part, because agents add reminders to messages that they have already sent.
  return [item.content ?? []].flat().flatMap((part) => {
    const { type, tool_use_id: id, content, is_error: isError } = recordOf(part)
    if (type === 'tool_result')
      return { ...resultOf(id, content), failure: isError ? 'The tool failed' : undefined }
    const step = chatStep({ role, content: [part] }, 0)
    return step.text || step.images?.length ? step : []
  })
}

function resultOf(id: unknown, content: unknown): StepDraft {
  return chatStep({ role: 'tool', tool_call_id: textOf(id), content }, 0)
}
