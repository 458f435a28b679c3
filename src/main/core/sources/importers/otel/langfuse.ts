import { asList, type JsonList } from '#core/lib/documents/json-document.ts'
import { asText, dig, isoTimeOf, listOf, recordOf, sumKnown, textOf } from '#core/lib/documents/loose.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { countOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Json } from '#shared/model/json.ts'
import {
  type FileRecord,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  idFromText,
  importedLedger,
  OFF_SCALE,
  paidOf,
  readableIn,
  rewardOf,
} from '../importer.ts'
import type { OtelSpan } from './spans.ts'
import { traceOfSpans } from './traces.ts'

type Fields = Record<string, unknown>

const isObservation = (record: unknown): boolean =>
  ['traceId', 'startTime', 'type'].every((key) => textOf(dig(record, key)))
const traceIn = (record: unknown): Fields => ({ ...recordOf(record), ...recordOf(dig(record, 'trace')) })
const isLangfuse = (record: unknown): boolean =>
  isObservation(record) || listOf(traceIn(record).observations).some(isObservation)

/** A trace as its page downloads it or the API returns it, a list of those, or an export of observations. */
export const langfuse: Importer = {
  format: 'langfuse',
  async open(file, context) {
    if (file.kind === 'list') return file.sample.some(isLangfuse) ? entries(file, context) : null
    if (file.kind !== 'object') return null
    if (file.has('trace') || file.has('observations')) return langfuse.open(await asList(file), context)
    const page = { items: () => file.items('data') }
    for await (const first of readableIn(page)) return isLangfuse(first) ? entries(page, context) : null
    return null
  },
}

async function* entries(list: Pick<JsonList, 'items'>, context: ImportContext): AsyncGenerator<FileRecord> {
  const loose: Fields[] = []
  for await (const { where, read } of list.items()) {
    const record = await Promise.resolve()
      .then(read)
      .catch(() => null)
    if (isObservation(record)) loose.push(recordOf(record))
    else yield { where, read: () => incoming(traceIn(read()), context) }
  }
  for (const [id, observations] of Map.groupBy(loose, ({ traceId }) => traceId))
    yield { where: `trace ${id}`, read: () => incoming({ id, observations }, context) }
}

function incoming(
  { id: given, observations, scores }: Fields,
  { options, warn }: ImportContext,
): IncomingTrace {
  const own = listOf(observations).map(recordOf)
  const id = textOf(given) ?? textOf(own[0]?.traceId)
  if (id === null || !own.some(({ type }) => type === 'GENERATION'))
    throw new BadInput('The trace has no generation, so no model was called in it.')
  const {
    identity,
    parts: [attempt],
  } = traceOfSpans(id, own.map(spanOf))

  // Langfuse's scores measure all kinds of things, such as whether the user asked a question. None is a verdict by default.
  const values = new Map(
    listOf(scores).map((score) => [
      asText(dig(score, 'name')),
      dig(score, 'value') ?? dig(score, 'stringValue'),
    ]),
  )
  const { scorer } = options
  const score = scorer === undefined ? null : rewardOf(values.get(scorer), options)
  if (score === null && scorer !== undefined && values.has(scorer))
    warn({
      message: `"${scorer}" is not a number from 0 to 1, so its traces are unscored.`,
      remedy: OFF_SCALE,
    })
  else if (score === null && values.size > 0)
    warn({
      message: `Its traces are unscored until one of their scores is chosen: ${[...values.keys()].sort().join(', ')}.`,
      remedy: { code: 'choose-scorer' },
    })

  const prompt = attempt.steps?.findLast(({ role }) => role === 'user')?.text || undefined
  const asked = attempt.steps?.filter(({ role }) => role === 'user').map(({ text }) => text)
  return {
    task: { id: idFromText('langfuse', prompt ? asked : id), prompt },
    identity,
    parts: [
      {
        ...attempt,
        facts: { ...attempt.facts, source: 'Langfuse' },
        metadata: Object.fromEntries(
          [...values].map(([name, value]) => [`score: ${name}`, (value ?? null) as Json]),
        ),
      },
      {
        slot: 'verdict',
        facts: {},
        ledger:
          score === null
            ? null
            : importedLedger(scorer ?? '', score, `Langfuse's score is ${asText(values.get(scorer ?? ''))}.`),
      },
    ],
  }
}

function spanOf(observation: Fields): OtelSpan {
  const { type, name, model, providedModelName, input, output, usageDetails, usage, costDetails } =
    observation
  // Each kind of token is counted apart, under a name such as input_cached_tokens. An unknown count is written as 0.
  const tokens = (side: string): number | undefined =>
    sumKnown(
      Object.entries(recordOf(decoded(usageDetails ?? usage))).map(([kind, count]) =>
        kind.includes(side) ? countOf(count) : null,
      ),
    ) || undefined
  const timeOf = (time: unknown): number => Date.parse(isoTimeOf(time) ?? '')
  const ofModel = {
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': textOf(model ?? providedModelName) ?? undefined,
    'gen_ai.input.messages': messagesIn(input, 'user'),
    'gen_ai.output.messages': messagesIn(output, 'assistant'),
    'gen_ai.usage.input_tokens': tokens('input'),
    'gen_ai.usage.output_tokens': tokens('output'),
    'gen_ai.usage.cost':
      paidOf(
        dig(decoded(costDetails), 'total') ?? observation.totalCost ?? observation.calculatedTotalCost,
      ) ?? undefined,
  }
  return {
    traceId: asText(observation.traceId),
    id: asText(observation.id),
    parent: asText(observation.parentObservationId),
    name: asText(name),
    start: timeOf(observation.startTime),
    end: timeOf(observation.endTime ?? observation.startTime),
    failure:
      observation.level === 'ERROR'
        ? (textOf(observation.statusMessage) ?? 'The observation ended in an error')
        : null,
    attributes:
      type === 'GENERATION'
        ? ofModel
        : type === 'TOOL'
          ? { 'gen_ai.operation.name': 'execute_tool', 'output.value': output }
          : {},
  }
}

/** An input or output is whatever the application logged: messages, one message, a request, or text. */
function messagesIn(logged: unknown, role: string): unknown[] {
  const value = decoded(logged)
  const messages = [dig(value, 'messages') ?? value].flat()
  if (messages.length > 0 && messages.every((message) => textOf(dig(message, 'role')))) return messages
  return asText(value) ? [{ role, content: asText(value) }] : []
}

function decoded(value: unknown): unknown {
  try {
    return typeof value === 'string' ? parseJson(value) : value
  } catch {
    return value
  }
}
