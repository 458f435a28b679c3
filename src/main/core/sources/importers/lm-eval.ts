import { recordsWith } from '#core/lib/documents/document.ts'
import type { JsonList, JsonObject } from '#core/lib/documents/json-document.ts'
import { asText, dig, idOf, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { countOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Json } from '#shared/model/json.ts'
import type { ScoreScale } from '#shared/model/score-scale.ts'
import { showCount, showScore } from '#shared/text/display.ts'
import { Companion } from './companions.ts'
import {
  type FileRecord,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  importedLedger,
  namedInFile,
  OFF_SCALE,
  readableIn,
  rewardOf,
} from './importer.ts'

type Row = Record<string, unknown>
type Values = Map<unknown, Record<string, Json>>

interface Scoring {
  task: string
  stamp: string
  metric: string
  filter: string
  /** False for a measure such as perplexity or an error rate, which is no score. */
  isScore: boolean
  scoreScale: ScoreScale | undefined
  model: string | null
}

const SAMPLES = /^samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl$/

export const lmEval: Importer = {
  format: 'lm-eval',
  async open(document, context) {
    if (document.kind === 'object' && document.has('results') && document.has('n-shot'))
      return passOver(document, context)
    const rows = await recordsWith(document, (keys) => keys.includes('doc_id') && keys.includes('resps'))
    return rows && entries(rows, context)
  },
}

async function passOver(results: JsonObject, { place }: ImportContext): Promise<never> {
  const logged = place.list().flatMap(({ name }) => {
    const [, task, stamp] = SAMPLES.exec(name) ?? []
    return place.name.endsWith(`_${stamp}.json`) ? [task] : []
  })
  if (logged.length === 0)
    throw new Companion(
      "It holds an lm-evaluation-harness run's totals, and no samples. Import the folder with its samples, which --log_samples writes.",
    )
  const absent = Object.keys(recordOf(await results.get('n-samples'))).filter(
    (task) => !logged.includes(task),
  )
  throw Companion.explained(
    absent.length > 0 ? [`It has totals but no samples for ${absent.join(', ')}.`] : [],
  )
}

const filterOf = (row: Row): string => textOf(row.filter) ?? 'none'
const metricsOf = (row: Row): string[] =>
  Array.isArray(row.metrics)
    ? row.metrics.map(asText)
    : Object.keys(row).filter((key) => typeof row[key] === 'number' && !/^(doc_id|target)$/.test(key))

async function* entries(rows: JsonList, context: ImportContext): AsyncGenerator<FileRecord> {
  // A document is logged once for each filter, though the model answered it once.
  const values: Values = new Map()
  for await (const row of readableIn(rows)) {
    const own = metricsOf(row).map((metric) => [`${metric},${filterOf(row)}`, row[metric] ?? null])
    values.set(row.doc_id, { ...values.get(row.doc_id), ...Object.fromEntries(own) })
  }
  const scoring = await scoringOf(values, context)
  const isRepeat = (row: Row): boolean =>
    filterOf(row) !== scoring.filter &&
    `${scoring.metric},${scoring.filter}` in (values.get(row.doc_id) ?? {})
  for await (const item of rows.items()) {
    const [row] = await Array.fromAsync(
      readableIn({
        async *items() {
          yield item
        },
      }),
    )
    if (!row || !isRepeat(row))
      yield { where: item.where, read: () => incoming(row ?? recordOf(item.read()), scoring, values) }
  }
}

/** Picks the metric, and holds the samples against the run's totals, where those are in the import. */
async function scoringOf(values: Values, { place, options, warn }: ImportContext): Promise<Scoring> {
  const [, task = place.name.replace(/\.\w+$/, ''), stamp = ''] = SAMPLES.exec(place.name) ?? []
  // With --output_path NAME.json, the totals are in NAME_TIME.json.
  const totals = place.list().find(({ name }) => name.endsWith(`_${stamp}.json`))
  const results = totals ? recordOf(await totals.json()) : {}
  const names = [...new Set(values.values().flatMap(Object.keys))]
  const chosen = names.find((name) => !options.scorer || `${name},`.startsWith(`${options.scorer},`)) ?? ''
  if (options.scorer && !chosen)
    throw new BadInput(`It has no metric "${options.scorer}", only ${names.join('; ')}.`)
  if (names.length > 1)
    warn({
      message: `It has several metrics. "${chosen}" decides the score; the others are kept as metadata.`,
      remedy: { code: 'choose-scorer' },
    })
  const [metric = '', filter = 'none'] = chosen.split(',')
  const given = [...values.values()].flatMap((each) => each[chosen] ?? [])
  const isScore =
    dig(results.higher_is_better, task, metric) !== false &&
    given.every((value) => rewardOf(value, options) !== null)
  if (!isScore)
    warn({
      message: `"${metric}" is not a score from 0 to 1, so the traces are unscored.`,
      remedy: dig(results.higher_is_better, task, metric) === false ? undefined : OFF_SCALE,
    })
  const planned = countOf(dig(results['n-samples'], task, 'effective'))
  const stated = rewardOf(dig(results.results, task, chosen), options)
  const mean = given.reduce((sum: number, value) => sum + (rewardOf(value, options) ?? 0), 0) / given.length
  const isPartial = planned !== null && planned !== values.size
  if (isPartial)
    warn(
      `It holds ${showCount(values.size)} of the ${showCount(planned)} samples that the run's totals count.`,
    )
  if (isScore && stated !== null && Math.abs(stated - mean) >= 0.05) {
    const why = isPartial
      ? 'The file lacks some of the samples that the harness counted.'
      : "The harness's figure is not the mean of its samples."
    warn(
      `The harness's own ${metric} is ${showScore(stated)}, and Holdfast's score is ${showScore(mean)}. ${why}`,
    )
  }
  return {
    task,
    stamp,
    metric,
    filter,
    isScore,
    scoreScale: options.scoreScale,
    model: textOf(results.model_name),
  }
}

function incoming(
  row: Row,
  { task, stamp, metric, filter, isScore, scoreScale, model }: Scoring,
  values: Values,
): IncomingTrace {
  const id = idOf(row.doc_id)
  if (id === null) throw new BadInput('The sample has no doc_id.')
  const requests = Object.values(row.arguments ?? {}).map((request) => Object.values(request ?? {}))
  const prompt = asText(requests[0]?.[0])
  const answers = listOf(row.resps).map((each) => (Array.isArray(each) ? each[0] : each))
  const { output, reasoning } = Array.isArray(answers[0])
    ? likeliest(requests, answers)
    : { output: asText(answers[0]), reasoning: undefined }
  const score = isScore ? rewardOf(row[metric], { scoreScale }) : null
  const evidence = `${metric} is ${asText(row[metric])}, with the filter ${filter}. The target is ${asText(row.target)}.`
  return {
    task: {
      id: `${task}/${id}`,
      prompt: prompt || undefined,
      expectedOutput: asText(row.target) || undefined,
    },
    identity: { kind: 'keyed', key: [stamp], record: [row.arguments, row.resps] },
    parts: [
      {
        slot: 'attempt',
        facts: { source: 'lm-evaluation-harness', toolCalls: 0 },
        output,
        steps: [
          { role: 'user', text: prompt },
          { role: 'assistant', text: output, reasoning },
        ],
        metadata: values.get(row.doc_id),
      },
      // Stored as separate parts, so that a later import can add the run's totals, which name the model, or another metric.
      {
        slot: 'verdict',
        facts: {},
        ledger: score === null ? null : importedLedger(metric, score, evidence),
      },
      ...(model === null ? [] : [{ slot: 'naming' as const, facts: namedInFile(model) }]),
    ],
  }
}

/** In a multiple-choice task the model writes nothing: each continuation gets a log-likelihood. */
function likeliest(requests: unknown[][], answers: unknown[]): { output: string; reasoning: string } {
  const choices = answers.map((answer, index) => ({
    text: asText(requests[index]?.[1]).trim(),
    likelihood: Number(asText(listOf(answer)[0])),
  }))
  return {
    output: choices.toSorted((a, b) => b.likelihood - a.likelihood)[0]?.text ?? '',
    reasoning: [
      'The log-likelihood of each choice:',
      ...choices.map(({ text, likelihood }) => `- ${text}: ${likelihood}`),
    ].join('\n'),
  }
}
