import { INSTANCE_ID } from '#core/benchmark/tasks/answered.ts'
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
import { sha256 } from '#core/lib/signing/canonical.ts'
import { isRecord, type Json } from '#shared/model/json.ts'
import type { ScoreScale } from '#shared/model/score-scale.ts'
import type { Ending, TraceFacts } from '#shared/model/trace.ts'
import { chatStep, countToolCalls, lastAnswer } from '../chat.ts'
import { gradingOfHandedIn, HANDED_IN, returnedTask } from '../holdfast/returned.ts'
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

/** `scale` is that of the log's numeric scores, if that is known. */
export function sampleArrival(
  raw: unknown,
  header: Header,
  scale: ScoreScale | null,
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
  const messages = listOf(resolve(sample.messages))
  const steps = messages.map(chatStep)
  const metadata = recordOf(sample.metadata)
  const version = textOf(dig(evaluation, 'packages', 'inspect_ai'))
  const seconds = amountOf(sample.working_time) ?? amountOf(sample.total_time)
  const { [HANDED_IN.scorer]: handedIn, ...scores } = recordOf(resolve(sample.scores))
  const written = dig(handedIn, 'metadata', 'patch')
  const patch = typeof written === 'string' ? written : undefined
  const verdict = verdictOf(
    { scores: sample.scores && scores, score: sample.score },
    firstScorer(header),
    scale,
    context.warn,
  )
  const ending = statusOfSample(sample)
  // With score_on_error, Inspect scores a sample that erred, and counts that score.
  const isScoredAnyway =
    ending.status === 'error' && verdict?.ledger && dig(evaluation, 'config', 'score_on_error') === true
  const attempt: PartDraft = {
    slot: 'attempt',
    facts: {
      ...ending,
      ...(isScoredAnyway && { status: 'failed', endedBy: 'crashed' }),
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
    patch,
    grading: gradingOfHandedIn(patch),
    steps,
    metadata: metadata as Record<string, Json>,
  }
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
      numbering: INSTANCE_ID.test(id)
        ? undefined
        : {
            byPosition: /^\d+$/.test(id),
            setup: sha256(JSON.stringify(Object.entries(recordOf(evaluation.task_args)).sort())).slice(0, 16),
          },
    },
    // A retried evaluation copies its finished samples into a new log, under the same task_id.
    identity: {
      kind: 'keyed',
      key: [textOf(evaluation.task_id) ?? textOf(evaluation.run_id), model, epoch, ending.status],
      record: [sample.uuid ?? null, messages.map(wordsOf)],
    },
    parts: [
      attempt,
      ...(sample.invalidation ? [invalidated(verdict, sample.invalidation)] : verdict ? [verdict] : []),
    ],
  }
}

/** Someone took the sample out of the log's results, so it is missing here. */
function invalidated(verdict: PartDraft | null, invalidation: unknown): PartDraft {
  const statusDetail = ['Invalidated in Inspect', textOf(dig(invalidation, 'reason'))]
    .filter(Boolean)
    .join(': ')
  return { ...verdict, slot: 'verdict', facts: { status: 'error', endedBy: 'fault', statusDetail } }
}

/** Converting a log gives its messages new ids and fields, and leaves their words. */
function wordsOf(message: unknown): unknown[] {
  const parts = [dig(message, 'content')].flat().map((part) => (isRecord(part) ? part.text : part))
  return [
    dig(message, 'role'),
    parts.filter(Boolean),
    listOf(dig(message, 'tool_calls')).map((call) => dig(call, 'arguments')),
  ]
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
