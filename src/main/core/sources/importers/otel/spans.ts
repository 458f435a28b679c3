import { asText, dig, isoTimeOf, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { isRecord } from '#shared/model/json.ts'

/** A span of OTLP, Tempo, Jaeger or Python's SDK, in one shape. */
export interface OtelSpan {
  traceId: string
  id: string
  parent: string
  name: string
  /** In milliseconds. */
  start: number
  end: number
  failure: string | null
  attributes: Record<string, unknown>
}

type Fields = Record<string, unknown>

const OF_MODELS = /^(gen_ai|llm|openinference|tool|output)\./
const FAILED = 'The span ended in an error'

export const OTLP_KEYS = ['resourceSpans', 'resource_spans', 'batches']

const numberOf = (value: unknown): number => Number(asText(value) || Number.NaN)

/** The spans of a whole export, of one batch of it, or of one Jaeger trace. */
export function spansIn(holder: unknown): OtelSpan[] {
  const fields = recordOf(holder)
  if (isSdkSpan(fields)) return [ofSdk(fields)]
  const inner = [...OTLP_KEYS, 'data', 'scopeSpans', 'scope_spans', 'instrumentationLibrarySpans'].flatMap(
    (key) => listOf(fields[key]),
  )
  return [
    ...inner.flatMap(spansIn),
    ...listOf(fields.spans)
      .map(recordOf)
      .map((span) => ('traceID' in span ? ofJaeger(span) : isSdkSpan(span) ? ofSdk(span) : ofOtlp(span))),
  ]
}

function ofOtlp(span: Fields): OtelSpan {
  const code = dig(span.status, 'code')
  return {
    traceId: hexOf(span.traceId ?? span.trace_id),
    id: hexOf(span.spanId ?? span.span_id),
    parent: hexOf(span.parentSpanId ?? span.parent_span_id),
    name: asText(span.name),
    start: numberOf(span.startTimeUnixNano ?? span.start_time_unix_nano) / 1e6,
    end: numberOf(span.endTimeUnixNano ?? span.end_time_unix_nano) / 1e6,
    failure:
      code === 2 || code === 'STATUS_CODE_ERROR' ? (textOf(dig(span.status, 'message')) ?? FAILED) : null,
    attributes: ofModels(attributesOf(span.attributes)),
  }
}

export function isSdkSpan(span: unknown): boolean {
  return dig(span, 'context', 'trace_id') !== undefined && isRecord(dig(span, 'attributes'))
}

/** As the console exporter prints it, with hexadecimal ids and ISO times, or as a library dumps it, with numbers. */
function ofSdk(span: Fields): OtelSpan {
  const spanIdOf = (id: unknown): string =>
    /^(0x[0-9a-f]+|[\d.e+]+)$/i.test(asText(id)) ? asHex(asText(id)) : asText(id)
  const asHex = (id: string): string => (id.startsWith('0x') ? id.slice(2) : Number(id).toString(16))
  const timeOf = (time: unknown): number => numberOf(time) / 1e6 || Date.parse(isoTimeOf(time) ?? '')
  return {
    traceId: spanIdOf(dig(span.context, 'trace_id')),
    id: spanIdOf(dig(span.context, 'span_id')),
    parent: spanIdOf(span.parent_id ?? dig(span.parent, 'span_id')),
    name: asText(span.name),
    start: timeOf(span.start_time),
    end: timeOf(span.end_time),
    failure: /error/i.test(asText(dig(span.status, 'status_code')))
      ? (textOf(dig(span.status, 'description')) ?? FAILED)
      : null,
    attributes: ofModels(recordOf(span.attributes)),
  }
}

function ofJaeger(span: Fields): OtelSpan {
  const tags = Object.fromEntries(
    listOf(span.tags).map((tag) => [asText(dig(tag, 'key')), dig(tag, 'value')]),
  )
  const hasFailed = tags.error === true || tags['otel.status_code'] === 'ERROR'
  return {
    traceId: hexOf(span.traceID),
    id: hexOf(span.spanID),
    parent: hexOf(dig(listOf(span.references)[0], 'spanID') ?? span.parentSpanID),
    name: asText(span.operationName),
    start: numberOf(span.startTime) / 1e3,
    end: (numberOf(span.startTime) + numberOf(span.duration)) / 1e3,
    failure: hasFailed ? (textOf(tags['otel.status_description']) ?? FAILED) : null,
    attributes: ofModels(tags),
  }
}

/** Most spans are about something else, and a whole file's are held at once. */
function ofModels(attributes: Fields): Fields {
  return Object.fromEntries(Object.entries(attributes).filter(([key]) => OF_MODELS.test(key)))
}

function attributesOf(pairs: unknown): Fields {
  return Object.fromEntries(
    listOf(pairs).map((pair) => [asText(dig(pair, 'key')), plainValue(dig(pair, 'value'))]),
  )
}

function plainValue(wrapped: unknown): unknown {
  const [kind = '', value] = Object.entries(recordOf(wrapped))[0] ?? []
  if (/^array/.test(kind)) return listOf(dig(value, 'values')).map(plainValue)
  return /^kvlist/.test(kind) ? attributesOf(dig(value, 'values')) : value
}

function hexOf(id: unknown): string {
  const text = asText(id)
  return /^[0-9a-f]*$/i.test(text) ? text.toLowerCase() : Buffer.from(text, 'base64').toString('hex')
}
