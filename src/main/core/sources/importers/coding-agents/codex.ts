import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { asText, dig, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { countOf } from '#core/lib/documents/quoted.ts'
import { isRecord } from '#shared/model/json.ts'
import { responseSteps } from '../chat.ts'
import { type Importer, type IncomingTrace, namedInFile } from '../importer.ts'
import { exitFailureIn, linesOf, sessionTrace } from './session.ts'

type Fields = Record<string, unknown>

// What Codex itself puts before the prompt, as if the user had said it.
const PREAMBLE =
  /^\s*(<(environment_context|user_instructions|permissions|recommended_plugins|skill)\b|# AGENTS\.md instructions)/

/** A rollout file under ~/.codex/sessions. */
export const codex: Importer = {
  format: 'codex',
  async open(file) {
    const isRollout = (line: unknown): boolean =>
      /^(session_meta|response_item)$/.test(asText(dig(line, 'type'))) && isRecord(dig(line, 'payload'))
    if (file.kind !== 'list' || !file.sample.some(isRollout)) return null
    const trace = incoming(await linesOf(file))
    return [{ where: 'whole file', read: () => trace }]
  },
}

function incoming(lines: Fields[]): IncomingTrace {
  const payloads = (kind: string): Fields[] =>
    lines.filter(({ type }) => type === kind).map(({ payload }) => recordOf(payload))
  const [session = {}] = payloads('session_meta')
  const [turn = {}] = payloads('turn_context')
  const events = payloads('event_msg')
  const steps = responseSteps(payloads('response_item')).map((step): StepDraft => {
    if (step.role === 'tool') return { ...step, failure: exitFailureIn(step.text) }
    return step.role === 'user' && PREAMBLE.test(step.text) ? { ...step, role: 'system' } : step
  })

  // Each count is a running total.
  const usage = events.map(({ info }) => dig(info, 'total_token_usage')).findLast(isRecord)
  const end = events.findLast(({ type }) => /^(task_complete|turn_aborted|error)$/.test(asText(type)))
  const fault =
    end?.type === 'turn_aborted'
      ? 'The turn was interrupted'
      : textOf(dig(end?.error ?? (end?.type === 'error' && end), 'message'))
  const effort = textOf(turn.effort)
  return sessionTrace(
    textOf(session.id),
    steps,
    lines.map(({ timestamp }) => timestamp),
    {
      ...namedInFile(textOf(turn.model)),
      ...(fault && { status: 'error', statusDetail: fault }),
      settings: effort && `effort ${effort}`,
      source: ['Codex CLI', textOf(session.cli_version)].filter(Boolean).join(' '),
      inputTokens: countOf(usage?.input_tokens),
      outputTokens: countOf(usage?.output_tokens),
    },
  )
}
