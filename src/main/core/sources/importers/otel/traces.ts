import type { PartDraft, StepDraft } from '#core/benchmark/traces/part.ts'
import type { Document } from '#core/lib/documents/document.ts'
import type { DocumentRecord } from '#core/lib/documents/json-document.ts'
import { asList } from '#core/lib/documents/json-document.ts'
import { asText, dig, listOf, recordOf, sumKnown, textOf } from '#core/lib/documents/loose.ts'
import { amountOf, countOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { counted } from '#shared/text/display.ts'
import { countToolCalls, firstPrompt, lastAnswer, newMessages, withToolNames } from '../chat.ts'
import { type FileRecord, type Importer, type IncomingTrace, namedInFile } from '../importer.ts'
import { messagesOf } from './messages.ts'
import { isSdkSpan, OTLP_KEYS, type OtelSpan, spansIn } from './spans.ts'

const INPUT = ['llm.token_count.prompt', 'gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens']
const OUTPUT = ['llm.token_count.completion', 'gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens']
const COST_PARTS = ['gen_ai.usage.input_cost', 'gen_ai.usage.output_cost']
const MODEL = ['llm.model_name', 'gen_ai.request.model', 'gen_ai.response.model']

export const otel: Importer = {
  format: 'otel',
  async open(document, { warn }) {
    const batches = await batchesOf(document)
    return batches && entries(batches, warn)
  },
}

async function batchesOf(document: Document): Promise<AsyncIterable<DocumentRecord> | null> {
  if (document.kind === 'list')
    return document.sample.some(
      (each) =>
        OTLP_KEYS.some((key) => key in recordOf(each)) ||
        [each, ...listOf(dig(each, 'spans'))].some(isSdkSpan),
    )
      ? document.items()
      : null
  if (document.kind !== 'object') return null
  const key = OTLP_KEYS.find(document.has)
  if (key) return document.items(key)
  if (document.has('context') && document.has('attributes')) return batchesOf(await asList(document))
  for await (const first of document.items('spans'))
    return isSdkSpan(first.read()) ? document.items('spans') : null
  for await (const first of document.items('data'))
    return 'traceID' in recordOf(first.read()) ? document.items('data') : null
  return null
}

/** A trace's spans may be in any batch, so one that can't be read rejects the file. */
async function* entries(
  batches: AsyncIterable<DocumentRecord>,
  warn: (message: string) => void,
): AsyncGenerator<FileRecord> {
  const spans = new Map<string, OtelSpan>()
  for await (const { where, read } of batches) {
    try {
      for (const span of spansIn(read())) spans.set(`${span.traceId} ${span.id}`, span)
    } catch (error) {
      throw error instanceof BadInput ? new BadInput(error.message, where) : error
    }
  }
  const traces = [...Map.groupBy(spans.values(), (span) => span.traceId)]
  const ofModels = traces.filter(([, own]) => own.some(isModelCall))
  if (ofModels.length === 0)
    throw new BadInput("None of its spans is a model's call in the GenAI or OpenInference conventions.")
  if (ofModels.length < traces.length)
    warn(`Passed over ${counted(traces.length - ofModels.length, 'trace')} in which no model was called.`)
  for (const [id, own] of ofModels)
    yield {
      where: `trace ${id}`,
      read: () => traceOfSpans(id, own),
    }
}

const first = ({ attributes }: OtelSpan, names: string[]): unknown =>
  names.map((name) => attributes[name]).find((value) => value !== undefined)
const tokensOf = (span: OtelSpan, names: string[]): number | null => countOf(first(span, names))
const kindOf = (span: OtelSpan): string =>
  asText(first(span, ['openinference.span.kind', 'gen_ai.operation.name', 'llm.request.type'])).toLowerCase()
const isTool = (span: OtelSpan): boolean => /^(execute_)?tool$/.test(kindOf(span))

function isModelCall(span: OtelSpan): boolean {
  const kind = kindOf(span)
  return kind
    ? /^(llm|call_llm|chat|completion|text_completion|generate_content|responses?)$/.test(kind)
    : first(span, [...MODEL, ...INPUT]) !== undefined
}

/** Wrappers repeat the usage and messages of the call inside them, so only the innermost that has any counts. */
function innermost(spans: OtelSpan[], has: (span: OtelSpan) => boolean): OtelSpan[] {
  // A call that a tool makes is one of its own, and not the call that the tool's span is under.
  const parents = new Map(spans.filter((span) => !isTool(span)).map(({ id, parent }) => [id, parent]))
  const found = spans.filter((span) => isModelCall(span) && has(span))
  const wrappers = new Set<string>()
  for (const span of found)
    for (let at = parents.get(span.id); at && at !== span.id && !wrappers.has(at); at = parents.get(at))
      wrappers.add(at)
  return found.filter(({ id }) => !wrappers.has(id))
}

function transcriptOf(spans: OtelSpan[]): StepDraft[] {
  const messages = new Map(spans.filter(isModelCall).map((span) => [span, messagesOf(span.attributes)]))
  const calls = new Set(innermost(spans, (span) => Object.values(messages.get(span) ?? {}).flat().length > 0))
  const answered = new Set(
    [...calls].flatMap((span) => messages.get(span)?.input.map((step) => step.toolCallId) ?? []),
  )
  const unseen = newMessages()
  return spans.flatMap((span): StepDraft[] => {
    if (calls.has(span)) return unseen(Object.values(messages.get(span) ?? {}).flat() as StepDraft[])
    const toolCallId = textOf(first(span, ['gen_ai.tool.call.id', 'tool.id'])) ?? undefined
    if (!isTool(span) || (toolCallId && answered.has(toolCallId))) return []
    const tool = textOf(first(span, ['gen_ai.tool.name', 'tool.name'])) ?? span.name
    return [
      {
        role: 'tool',
        tool,
        toolCallId,
        text: asText(first(span, ['gen_ai.tool.call.result', 'output.value', 'gen_ai.output'])),
        failure: span.failure ?? undefined,
      },
    ]
  })
}

export function traceOfSpans(id: string, unordered: OtelSpan[]): IncomingTrace & { parts: [PartDraft] } {
  const spans = unordered.toSorted((a, b) => a.start - b.start)
  const steps = withToolNames(transcriptOf(spans))
  const metered = innermost(spans, (span) => first(span, [...INPUT, ...OUTPUT]) !== undefined)
  const calls = innermost(spans, () => true)
  const stated = (names: string[]): string | null =>
    [...calls, ...spans].map((span) => textOf(first(span, names))).find(Boolean) ?? null
  const start = new Date(spans[0]?.start ?? Number.NaN)
  const failure = calls.at(-1)?.failure
  return {
    task: { id: `otel/${id}`, prompt: firstPrompt(steps) },
    identity: { kind: 'keyed', key: [], record: id },
    parts: [
      {
        slot: 'attempt',
        facts: {
          ...namedInFile(stated(MODEL)),
          ...(failure && { status: 'error', statusDetail: failure }),
          modelVersion: stated(['gen_ai.response.model']),
          provider: stated(['gen_ai.provider.name', 'llm.provider', 'gen_ai.system']),
          source: 'OpenTelemetry',
          createdAt: Number.isNaN(start.getTime()) ? null : start.toISOString(),
          latencyMs: amountOf(
            Math.round(spans.reduce((end, span) => Math.max(end, span.end), 0) - start.getTime()),
          ),
          inputTokens: sumKnown(metered.map((span) => tokensOf(span, INPUT))),
          outputTokens: sumKnown(metered.map((span) => tokensOf(span, OUTPUT))),
          costUsd: sumKnown(
            metered.map(
              (span) =>
                amountOf(first(span, ['llm.cost.total', 'gen_ai.usage.cost'])) ??
                sumKnown(COST_PARTS.map((name) => amountOf(span.attributes[name]))),
            ),
          ),
          toolCalls: spans.filter(isTool).length,
          actions: countToolCalls(steps),
        },
        output: lastAnswer(steps),
        steps,
        metadata: { spans: spans.length, 'model calls': calls.length },
      },
    ],
  }
}
