import type { PartDraft } from '#core/benchmark/traces/part.ts'
import {
  amountOf,
  asText,
  countOf,
  dig,
  idOf,
  isoTimeOf,
  listOf,
  recordOf,
  textOf,
} from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { isRecord, type Json } from '#shared/model/json.ts'
import type { Ending, TraceFacts } from '#shared/model/trace.ts'
import { chatStep, countToolCalls, lastAnswer } from '../chat.ts'
import { returnedTask } from '../holdfast/returned.ts'
import type { ImportContext, IncomingTrace } from '../importer.ts'
import { verdictOf } from './score.ts'
import { usageOf } from './usage.ts'

/** A log without its samples. */
export interface Header {
  status: unknown
  eval: unknown
  plan: unknown
  results: unknown
  /** The one that the user chose. */
  scorer?: string
}

/** `fullMarks` is the top of the scale of the log's numeric scores, if that is known. */
export function sampleArrival(
  raw: unknown,
  header: Header,
  fullMarks: number | null,
  context: ImportContext,
): IncomingTrace {
  const sample = recordOf(raw)
  const id = idOf(sample.id)
  const epoch = countOf(sample.epoch)
  if (id === null) throw new BadInput('The sample has no id.')
  const evaluation = recordOf(header.eval)
  const model = textOf(evaluation.model)
  const attachments = recordOf(sample.attachments ?? dig(sample, 'transcript', 'content'))
  const resolve = (value: unknown): unknown => withAttachments(value, attachments, context)
  const steps = listOf(resolve(sample.messages)).map(chatStep)
  const metadata = recordOf(sample.metadata)
  const version = textOf(dig(evaluation, 'packages', 'inspect_ai'))
  const seconds = amountOf(sample.working_time) ?? amountOf(sample.total_time)
  const attempt: PartDraft = {
    slot: 'attempt',
    facts: {
      ...statusOfSample(sample),
      ...usageOf(sample, model, version),
      model,
      modelNamedBy: model === null ? null : 'file',
      provider: model?.includes('/') ? model.split('/')[0] : null,
      modelVersion: textOf(dig(sample, 'output', 'model')),
      settings: settingsOf(evaluation.model_generate_config),
      source: version ? `Inspect ${version}` : 'Inspect',
      createdAt: isoTimeOf(sample.started_at) ?? isoTimeOf(evaluation.created),
      runSeed: countOf(
        dig(header.plan, 'config', 'seed') ?? dig(evaluation, 'model_generate_config', 'seed'),
      ),
      epoch,
      latencyMs: seconds === null ? null : Math.round(seconds * 1e6) / 1e3,
      toolCalls: countToolCalls(steps),
    },
    output: textOf(resolve(dig(sample, 'output', 'completion'))) ?? lastAnswer(steps),
    steps,
    metadata: metadata as Record<string, Json>,
  }
  const verdict = verdictOf(
    { scores: resolve(sample.scores), score: sample.score },
    firstScorer(header),
    fullMarks,
    context.warn,
  )
  return {
    task: returnedTask(id, context) ?? {
      id: `${textOf(evaluation.task) ?? 'inspect'}/${id}`,
      prompt: promptOf(resolve(sample.input), listOf(sample.choices)),
      expectedOutput:
        [sample.target]
          .flat()
          .flatMap((target) => idOf(target) ?? [])
          .join('\n') || undefined,
      domain: textOf(metadata.domain) ?? undefined,
      category: textOf(metadata.category) ?? undefined,
      difficulty: idOf(metadata.difficulty) ?? undefined,
    },
    // A retried evaluation copies its finished samples into a new log, under the same task_id.
    identity: {
      kind: 'keyed',
      key: [
        textOf(evaluation.task_id) ?? textOf(evaluation.run_id),
        model,
        epoch,
        attempt.facts.status ?? null,
      ],
    },
    parts: verdict ? [attempt, verdict] : [attempt],
  }
}

// Those that make another candidate of a model, unlike a seed or a number of connections.
const SETTINGS = [
  'effort',
  'reasoning_effort',
  'reasoning_tokens',
  'verbosity',
  'max_tokens',
  'temperature',
  'top_p',
  'top_k',
]

function settingsOf(config: unknown): string | null {
  if (!isRecord(config)) return null
  const stated = SETTINGS.flatMap((name) =>
    (config[name] ?? null) === null ? [] : `${name} ${asText(config[name])}`,
  )
  return stated.join(', ') || 'default settings'
}

export function firstScorer({ eval: evaluation, results, scorer }: Header): string | null {
  if (scorer !== undefined) return scorer
  const declared = listOf(dig(evaluation, 'scorers'))[0]
  const reported = listOf(dig(results, 'scores'))[0] ?? dig(results, 'scorer')
  return textOf(dig(reported, 'scorer')) ?? textOf(dig(reported, 'name')) ?? textOf(dig(declared, 'name'))
}

const LIMIT_ENDINGS = new Map<string, Ending>([
  ['time', 'time-limit'],
  ['working', 'time-limit'],
  ['token', 'token-limit'],
  ['cost', 'cost-limit'],
])

function statusOfSample(
  sample: Record<string, unknown>,
): Pick<TraceFacts, 'status' | 'endedBy' | 'statusDetail'> {
  if (sample.error)
    return {
      status: 'error',
      endedBy: null,
      statusDetail: textOf(dig(sample.error, 'message')) ?? textOf(sample.error),
    }
  const limit = textOf(dig(sample.limit, 'type')) ?? textOf(sample.limit)
  if (limit === null) return { status: 'completed', endedBy: null, statusDetail: null }
  return {
    status: limit === 'time' || limit === 'working' ? 'timeout' : 'failed',
    endedBy: LIMIT_ENDINGS.get(limit) ?? 'step-limit',
    statusDetail: `Reached the ${limit} limit`,
  }
}

function promptOf(input: unknown, choices: unknown[]): string | undefined {
  const texts = Array.isArray(input)
    ? input.map((message, index) => chatStep(message, index).text)
    : [textOf(input)]
  return (
    [...texts, choices.map((choice) => `- ${idOf(choice)}`).join('\n')].filter(Boolean).join('\n\n') ||
    undefined
  )
}

function withAttachments(
  value: unknown,
  attachments: Record<string, unknown>,
  context: ImportContext,
): unknown {
  if (Array.isArray(value)) return value.map((each) => withAttachments(each, attachments, context))
  if (isRecord(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [key, withAttachments(each, attachments, context)]),
    )
  }
  const name = typeof value === 'string' ? /^(?:attachment|tc):\/\/(\w{1,128})$/.exec(value)?.[1] : undefined
  if (name === undefined) return value
  if (typeof attachments[name] === 'string') return attachments[name]
  context.warn('Some attachments are missing from the log. Their references are shown in their place.')
  return value
}
