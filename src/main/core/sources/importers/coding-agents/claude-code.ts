import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { openJsonLines } from '#core/lib/documents/json-document.ts'
import { dig, recordOf, sumKnown, textOf } from '#core/lib/documents/loose.ts'
import { countOf, flagOf } from '#core/lib/documents/quoted.ts'
import { bytesOf } from '#core/lib/documents/source.ts'
import { isRecord } from '#shared/model/json.ts'
import { chatStep } from '../chat.ts'
import { type Importer, type IncomingTrace, namedInFile, paidOf } from '../importer.ts'
import { exitFailureIn, linesOf, sessionTrace } from './session.ts'

type Line = Record<string, unknown>

const sessionOf = (line: unknown): string | null => textOf(dig(line, 'sessionId') ?? dig(line, 'session_id'))
const isSaid = ({ type, message, isMeta }: Line): boolean =>
  (type === 'user' || type === 'assistant') && isRecord(message) && !isMeta

/** A session's file under ~/.claude/projects, or what `--output-format stream-json` prints. */
export const claudeCode: Importer = {
  format: 'claude-code',
  claims: (place) =>
    /\/subagents\/[^/]+$/.test(place.path) &&
    place.near(`../../${place.path.split('/').at(-3)}.jsonl`).exists,
  async open(file, { place }) {
    if (
      file.kind !== 'list' ||
      !file.sample.some((line) => sessionOf(line) && textOf(dig(line, 'type')) && !dig(line, 'traceId'))
    )
      return null
    const lines = await linesOf(file)
    if (!lines.some(isSaid)) return null
    const helpers = place
      .list(`${place.name.replace(/\.jsonl$/, '')}/subagents`)
      .filter(({ name }) => name.endsWith('.jsonl'))
    const ofHelpers = await Array.fromAsync(helpers, async (each) =>
      linesOf(await openJsonLines(bytesOf(await each.read()))),
    )
    const trace = incoming(lines, ofHelpers.flat())
    return [{ where: 'whole file', read: () => trace }]
  },
}

function incoming(lines: Line[], ofHelpers: Line[]): IncomingTrace {
  const all = lines.filter(isSaid)
  const isHelpers = (line: Line): boolean => Boolean(line.isSidechain || line.parent_tool_use_id)
  const said = all.every(isHelpers) ? all : all.filter((line) => !isHelpers(line))
  const replyOf = ({ type, message }: Line): Line[] =>
    type === 'assistant' && dig(message, 'model') !== '<synthetic>' ? [recordOf(message)] : []
  // A reply has a line for each of its parts, and every line repeats its usage. Sub-agents' replies are paid for too.
  const replies = [
    ...new Map(
      [...all, ...ofHelpers.filter(isSaid)]
        .flatMap(replyOf)
        .map((reply, index) => [reply.id ?? index, reply]),
    ).values(),
  ]
  const result = lines.findLast(({ type }) => type === 'result')
  const usages = isRecord(result?.usage) ? [result.usage] : replies.map(({ usage }) => usage)
  const tokens = (...names: string[]): number | null =>
    sumKnown(usages.flatMap((usage) => names.map((name) => countOf(dig(usage, name)))))

  const stated = (read: (line: Line) => unknown): string | null =>
    lines.map((line) => textOf(read(line))).find(Boolean) ?? null
  const version = textOf(said.flatMap(replyOf)[0]?.model)
  const effort = stated((line) => line.effort)
  const spent = lines.findLast(({ type }) => type === 'cost-state')
  const last = said.at(-1)
  const fault =
    last?.isApiErrorMessage || (last && dig(last.message, 'model') === '<synthetic>' && last.error)
      ? chatStep(last.message, 0).text
      : null
  return sessionTrace(
    sessionOf(said[0]),
    stepsOf(said.filter((line) => line.type === 'user' || replyOf(line).length > 0)),
    said.map(({ timestamp }) => timestamp),
    {
      ...namedInFile(stated((line) => line.requestedModel) ?? version),
      ...(fault && { status: 'error', statusDetail: fault }),
      ...(result?.subtype === 'error_max_turns' && { status: 'failed', endedBy: 'step-limit' }),
      modelVersion: version,
      settings: effort && `effort ${effort}`,
      source: ['Claude Code', stated((line) => line.version ?? line.claude_code_version)]
        .filter(Boolean)
        .join(' '),
      inputTokens: tokens('input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'),
      outputTokens: tokens('output_tokens'),
      costUsd: spent?.hasUnknownModelCost ? null : paidOf(result?.total_cost_usd ?? spent?.totalCostUSD),
    },
  )
}

function stepsOf(said: Line[]): StepDraft[] {
  const messages: { id: unknown; role: unknown; content: unknown[] }[] = []
  for (const { id, role, content } of said.map(({ message }) => recordOf(message))) {
    const last = messages.at(-1)
    if (id !== undefined && last?.id === id) last.content.push(...[content].flat())
    else messages.push({ id, role, content: [content].flat() })
  }

  return messages.flatMap(({ role, content }, index) => {
    const { results = [], rest = [] } = Object.groupBy(content, (part) =>
      dig(part, 'type') === 'tool_result' ? 'results' : 'rest',
    )
    const steps = results
      .map(recordOf)
      .map(({ tool_use_id: id, content: output, is_error: isError }): StepDraft => {
        const step = chatStep({ role: 'tool', tool_call_id: id, content: output }, index)
        return {
          ...step,
          failure: flagOf(isError) ? (exitFailureIn(step.text) ?? 'The tool failed') : undefined,
        }
      })
    if (rest.length === 0) return steps
    const step = chatStep({ role, content: rest }, index)
    // A slash command and its output are the program's own, and no prompt.
    return [...steps, /^<(local-)?command-/.test(step.text) ? { ...step, role: 'system' as const } : step]
  })
}
