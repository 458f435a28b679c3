import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { VERSION } from '#core/lib/version.ts'
import type { TraceRecord } from '#core/sources/importers/holdfast/record.ts'
import { foldRecord } from '#core/sources/importers/holdfast/results-row.ts'
import { isRecord } from '#shared/model/json.ts'
import type { OutFile } from './out-folder.ts'

interface AtifStep {
  source: string
  tool_calls?: { tool_call_id: string }[]
  observation?: { results: object[] }
  [field: string]: unknown
}

/** One trajectory in ATIF 1.6, and its images beside it. What ATIF has no field for is under `extra.holdfast`. */
export function atifFiles(record: TraceRecord): OutFile[] {
  const { facts, steps = [], output } = foldRecord(record.parts)
  const images = new Map<string, Buffer>()
  const contentOf = ({ text, images: sources = [] }: StepDraft): string | object[] => {
    const parts = sources.flatMap((source) => {
      const [header, mediaType = ''] = /^data:(image\/\w+);base64,/.exec(source) ?? []
      if (!header) return []
      const bytes = Buffer.from(source.slice(header.length), 'base64')
      const path = `images/${sha256(bytes)}.${mediaType.slice('image/'.length)}`
      images.set(path, bytes)
      return [{ type: 'image', source: { media_type: mediaType, path } }]
    })
    return parts.length > 0 ? [{ type: 'text', text }, ...parts] : text
  }
  const turns: AtifStep[] = []
  // ATIF wants at least one step.
  for (const [index, step] of (steps.length > 0
    ? steps
    : [{ role: 'assistant', text: output ?? '' } as StepDraft]
  ).entries()) {
    if (step.role === 'tool') addResult(turns, step, contentOf(step))
    else
      turns.push({
        source: step.role === 'assistant' ? 'agent' : step.role,
        message: contentOf(step),
        ...(step.role === 'assistant' && agentFields(step, index)),
      })
  }
  const trajectory = {
    schema_version: 'ATIF-v1.6',
    session_id: record.traceId,
    agent: {
      name: facts.source ?? 'holdfast',
      version: facts.source ? 'unknown' : VERSION,
      model_name: facts.model ?? undefined,
    },
    steps: turns.map((turn, index) => ({ step_id: index + 1, ...turn })),
    final_metrics: {
      total_prompt_tokens: facts.inputTokens ?? undefined,
      total_completion_tokens: facts.outputTokens ?? undefined,
      total_cost_usd: facts.costUsd ?? undefined,
    },
    extra: { holdfast: record },
  }
  const name = /^[a-z0-9][a-z0-9_-]{4,99}$/.test(record.traceId)
    ? record.traceId
    : `trace.${sha256(record.traceId).slice(0, 20)}`
  return [
    { path: `${name}.json`, content: `${JSON.stringify(trajectory, null, 2)}\n` },
    ...[...images].map(([path, content]) => ({ path, content })),
  ]
}

function agentFields({ reasoning, toolCalls }: StepDraft, position: number): object {
  return {
    reasoning_content: reasoning,
    tool_calls: toolCalls?.map(({ id, name, input }, index) => ({
      tool_call_id: id ?? `call-${position}-${index}`,
      function_name: name,
      arguments: isRecord(input) ? input : { input },
    })),
  }
}

/** A result belongs to the step before it, and may name only a call of that step. */
function addResult(turns: AtifStep[], { toolCallId }: StepDraft, content: string | object[]): void {
  if ((turns.at(-1)?.source ?? 'user') === 'user') turns.push({ source: 'system', message: '' })
  const turn = turns.at(-1) as AtifStep
  const isOwn = turn.tool_calls?.some((call) => call.tool_call_id === toolCallId)
  turn.observation ??= { results: [] }
  turn.observation.results.push({ source_call_id: isOwn ? toolCallId : undefined, content })
}
