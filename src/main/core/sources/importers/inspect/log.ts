import { asText, countOf, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { scoreOn } from '#shared/model/score-scale.ts'
import { counted } from '#shared/text/display.ts'
import { newHeadline } from '../headline.ts'
import type { FileRecord, ImportContext, Importer, IncomingTrace } from '../importer.ts'
import { archivedSamples, readMember } from './archive.ts'
import { firstScorer, type Header, sampleArrival } from './sample.ts'
import { type Range, rangeIn, type Samples, scaleOf } from './scale.ts'
import { numberScored } from './score.ts'

export const inspectJson: Importer = {
  format: 'inspect-json',
  async open(log, context) {
    if (log.kind !== 'object' || !log.has('eval') || !(log.has('version') || log.has('status'))) return null
    const header: Header = {
      status: await log.get('status'),
      eval: await log.get('eval'),
      plan: await log.get('plan'),
      results: await log.get('results'),
      scorer: context.options.scorer,
    }
    return entries(() => log.items('samples'), header, context)
  },
}

export const inspectEval: Importer = {
  format: 'inspect-eval',
  async open(log, context) {
    if (log.kind !== 'zip') return null
    // A run that died wrote no header, only the journal's first entry.
    const name = ['header.json', '_journal/start.json'].find(log.has)
    if (!name) return null
    const { status = 'started', eval: evaluation, plan, results } = recordOf(await readMember(log, name))
    return entries(
      () => archivedSamples(log),
      { status, eval: evaluation, plan, results, scorer: context.options.scorer },
      context,
    )
  },
}

async function* entries(
  samples: () => Samples,
  header: Header,
  context: ImportContext,
): AsyncGenerator<FileRecord> {
  const numberIn = (sample: unknown): number | null => numberScored(recordOf(sample), firstScorer(header))
  const headline = newHeadline()
  let range: Promise<Range> | undefined
  let scorer: string | undefined
  const incoming = async (sample: unknown): Promise<IncomingTrace> => {
    // Only a log that scores in numbers is read twice.
    if (numberIn(sample) !== null) range ??= rangeIn(samples(), numberIn)
    const scale = range ? scaleOf(await range, context.options.scoreScale) : 1
    const arrived = sampleArrival(sample, header, scale, context)
    headline.count(arrived)
    scorer ??= arrived.parts[1]?.ledger?.rows[0]?.check
    return arrived
  }
  let count = 0
  for await (const { where, read } of samples()) {
    count += 1
    yield { where, read: async () => incoming(await read()) }
  }
  const status = textOf(header.status) ?? 'unknown'
  if (count === 0) {
    throw new BadInput(
      `This Inspect log has no samples, only a header (status: ${status}), so there is nothing to import.`,
      'samples',
    )
  }
  const planned = countOf(dig(header.results, 'total_samples')) ?? 0
  if (count < planned)
    context.warn(`It holds ${counted(count, 'sample')} of the ${planned} that its header counts.`)
  else if (status !== 'success')
    context.warn(`The run did not finish (status: ${status}). It holds ${counted(count, 'sample')}.`)

  // Some writers of the format state a fraction's mean from 0 to 100.
  const stated = statedScore(header, scorer)
  const score =
    stated === null ? null : (scoreOn((range && context.options.scoreScale) || 1, stated) ?? stated)
  const reducers = listOf(dig(header.eval, 'config', 'epochs_reducer')).filter((each) => each !== 'mean')
  const difference =
    score !== null &&
    headline.differenceFrom(score, "Inspect's own score", [
      count < planned && 'The log lacks some of the samples that Inspect counted.',
      reducers.length > 0 &&
        `Inspect combined each task's epochs by ${reducers.join(' and ')}, and Holdfast takes their mean.`,
    ])
  if (difference) context.warn(difference)
}

/** The accuracy or mean that the header gives for the scorer that decides. */
function statedScore({ results }: Header, scorer: string | undefined): number | null {
  const bare = (name: unknown): string => asText(name).replace(/^.*\//, '')
  const scores = listOf(dig(results, 'scores')).map(recordOf)
  const own = scores.find(({ name, scorer: parent }) =>
    [bare(name), `${bare(parent)}.${name}`].includes(scorer ?? ''),
  )
  const metrics = dig(own ?? results, 'metrics')
  const value = dig(metrics, 'accuracy', 'value') ?? dig(metrics, 'mean', 'value')
  return typeof value === 'number' && Number.isFinite(value) ? value : null
}
