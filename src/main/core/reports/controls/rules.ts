import {
  type Control,
  type Culprits,
  PROVENANCE_FIELDS,
  type ProvenanceField,
  type Thresholds,
} from '#shared/model/controls.ts'
import { isCounted } from '#shared/model/task.ts'
import { counted, inWords, sentences, showCount } from '#shared/text/display.ts'
import { atCeiling, modelScores, NOISE, tellingTraces } from './ranking.ts'
import { closeModels, shortfalls } from './repeats.ts'
import { type ControlRows, type ControlTask, type ControlTrace, countedTraces } from './rows.ts'

const DAY_MS = 86_400_000

/** Pure, and free of Node. `now` is in ISO form. */
export function judgeControls(rows: ControlRows, thresholds: Thresholds, now: string): Control[] {
  const traces = countedTraces(rows)
  return [
    freshness(rows.tasks, thresholds, now),
    leakage(rows.tasks),
    repeats(traces, thresholds),
    retirement(rows.tasks, traces, thresholds),
    provenance(traces, thresholds),
    realResults(traces),
  ]
}

function control(name: Control['name'], summary: string, mend: string, culprits: Culprits[]): Control {
  const met = mend === ''
  return {
    name,
    met,
    applies: true,
    summary,
    mend: met ? null : mend,
    culprits: culprits.filter(({ ids }) => ids.length),
  }
}

function ofTasks(what: string, tasks: { task: string }[]): Culprits {
  return { what, kind: 'task', ids: tasks.map(({ task }) => task) }
}

function ofTraces(what: string, traces: ControlTrace[]): Culprits {
  return { what, kind: 'trace', ids: traces.map(({ traceId }) => traceId) }
}

function freshness(tasks: ControlTask[], { refreshDays }: Thresholds, now: string): Control {
  if (tasks.every(({ split, unsealed }) => split === 'holdout' && !unsealed))
    return { ...control('freshness', 'There is no public task to keep fresh.', '', []), applies: false }
  const newest = tasks
    .flatMap((task) => (isCounted(task) ? (task.publicSince ?? []) : []))
    .sort()
    .at(-1)
  const days = newest ? Math.max(0, Math.floor((Date.parse(now) - Date.parse(newest)) / DAY_MS)) : null
  const unsealed = tasks.filter((task) => task.unsealed)
  const summary = sentences(
    days === null
      ? 'The suite has no public sample.'
      : `The public sample was last refreshed ${days === 0 ? 'less than a day' : counted(days, 'day')} ago; the limit is ${counted(refreshDays, 'day')}.`,
    unsealed.length > 0
      ? `${counted(unsealed.length, 'holdout was', 'holdouts were')} made public without a replacement.`
      : 'No holdout was made public without a replacement.',
  )
  const mend = sentences(
    (days === null || days > refreshDays) && 'Add a new public task.',
    unsealed.length > 0 && 'Write a holdout that replaces each one that was made public.',
  )
  return control('freshness', summary, mend, [ofTasks('Made public without a replacement', unsealed)])
}

function leakage(tasks: ControlTask[]): Control {
  const leaked = tasks.filter((task) => task.leaked && !task.retired)
  const bare = leaked.filter((task) => !task.replaced)
  const published = tasks.filter((task) => task.benchmark && isCounted(task))
  const copied = tasks.filter((task) => task.copied && isCounted(task))
  const drawn = 'drawn from public examples, vendor demos or contaminated material'
  const summary = sentences(
    published.length > 0 &&
      `${counted(published.length, 'task is', 'tasks are')} from ${benchmarksAmong(published)}, which anyone can read, so models may have seen them. They still count.`,
    copied.length > 0 && `${counted(copied.length, 'holdout has', 'holdouts have')} a public copy.`,
    bare.length > 0
      ? `${counted(bare.length, 'task')} ${drawn} ${bare.length === 1 ? 'has' : 'have'} no replacement, and so no part in any score.`
      : leaked.length > 0 && `Every task ${drawn} has a replacement variant.`,
  )
  const mend = sentences(
    published.length > 0 && 'Compare the models on tasks that were never published.',
    copied.length > 0 && 'Retire each holdout that has a public copy, or make its copy a holdout.',
    bare.length > 0 && 'Write a variant that replaces each, or retire it.',
  )
  return control('leakage', summary || `No task in use is marked as ${drawn}.`, mend, [
    ofTasks('From a public benchmark', published),
    ofTasks('With a public copy', copied),
    ofTasks('Not counted', bare),
  ])
}

export function benchmarksAmong(tasks: Pick<ControlTask, 'benchmark'>[]): string {
  return inWords([...new Set(tasks.flatMap(({ benchmark }) => benchmark ?? []))].sort())
}

function repeats(traces: ControlTrace[], thresholds: Thresholds): Control {
  const close = closeModels(traces, thresholds).length
  const short = shortfalls(traces, thresholds)
  const byModel = Map.groupBy(short, ({ model }) => model)
  const missing = short.reduce((sum, each) => sum + each.missing, 0)
  const near = `within ${counted(thresholds.closePoints, 'point')} of a neighbour or a verdict threshold`
  const seeds = counted(thresholds.seeds, 'seed')
  const summary =
    close === 0
      ? `No result is ${near}.`
      : byModel.size === 0
        ? `Every result ${near} has ${seeds} on each task.`
        : `${counted(byModel.size, 'result')} ${near} ${byModel.size === 1 ? 'has' : 'have'} fewer than ${seeds} on some task.`
  const mend = sentences(
    missing > 0 && `Make the ${counted(missing, 'missing run')}.`,
    short.some((each) => each.missing === 0) && 'Score the repeats that await a judge or a reviewer.',
  )
  const culprits = [...byModel].map(([model, own]) => ofTasks(`Too few seeds of ${model}`, own))
  return control('repeats', summary, mend, culprits)
}

function retirement(tasks: ControlTask[], traces: ControlTrace[], { ceiling }: Thresholds): Control {
  const ranking = modelScores(traces)
  const byTask = Map.groupBy(traces, ({ task }) => task)
  const open = tasks.filter(({ retired, kept }) => !retired && !kept)
  const culprits = [
    ofTasks(
      'At the ceiling',
      open.filter(({ task }) => atCeiling(tellingTraces(byTask.get(task) ?? []), ranking, ceiling)),
    ),
    ofTasks(
      'Its source has circulated',
      open.filter(({ circulated, leaked }) => circulated || leaked),
    ),
    ofTasks(
      'Marked as proposed',
      open.filter(({ proposed }) => proposed),
    ),
  ]
  const proposals = new Set(culprits.flatMap(({ ids }) => ids)).size
  const causes = [`at the ceiling of ${ceiling}`, 'whose source has circulated', 'marked by the author']
    .map((cause, index) => [culprits[index]?.ids.length ?? 0, cause] as const)
    .flatMap(([count, cause]) => (count > 0 ? `${showCount(count)} ${cause}` : []))
  const retired = tasks.filter((task) => task.retired).length
  const summary = sentences(
    proposals > 0
      ? `Retirement is proposed for ${counted(proposals, 'task')}: ${causes.join(', ')}.`
      : 'No proposal to retire a task awaits a decision.',
    retired > 0 && `${counted(retired, 'retired task is', 'retired tasks are')} left out of every score.`,
  )
  const mend = proposals > 0 ? 'Retire each, revise and rerun it, or record why it is kept.' : ''
  return control('retirement', summary, mend, culprits)
}

const FACT_LABELS: Record<ProvenanceField, string> = {
  traceId: 'an id',
  createdAt: 'a date',
  split: 'a split',
  source: 'the name of the harness',
  modelVersion: "the model's version",
  runSeed: 'a seed',
  reviewerNote: "a reviewer's note",
  retirementStatus: 'a retirement status',
}

function provenance(traces: ControlTrace[], { notedShare, sampleSize }: Thresholds): Control {
  const lacking = (field: ProvenanceField): ControlTrace[] =>
    traces.filter(({ lacks }) => lacks.includes(field))
  const gaps = PROVENANCE_FIELDS.filter((field) => field !== 'reviewerNote')
    .map((field) => ({ fact: FACT_LABELS[field], without: lacking(field) }))
    .filter(({ without }) => without.length > 0)
  const unnoted = lacking('reviewerNote')
  const sampled = traces.filter((trace) => trace.sampled).length
  const wanted = Math.min(sampleSize, traces.length)
  const isReviewed = sampled >= wanted || 100 * (1 - unnoted.length / traces.length) >= notedShare - NOISE
  const unrecorded = [...Map.groupBy(gaps, ({ without }) => without.length)].map(
    ([count, facts]) =>
      `${count === traces.length ? 'No trace records' : `${counted(count, 'trace does', 'traces do')} not record`} ${inWords(
        facts.map(({ fact }) => fact),
        'or',
      )}.`,
  )
  const summary = sentences(
    ...(gaps.length > 0 ? unrecorded : ["Every trace records its date, harness, seed and model's version."]),
    `Reviewers graded ${showCount(sampled)} at random, and wrote a note on ${showCount(traces.length - unnoted.length)}, of ${counted(traces.length, 'trace')}.`,
    `The control asks for ${showCount(wanted)} at random, or for a note on ${notedShare < 100 ? `${notedShare}% of them` : 'each'}.`,
  )
  const mend = sentences(
    gaps.length > 0 && `Use runs or exports that record ${inWords(gaps.map(({ fact }) => fact))}.`,
    !isReviewed && `Review ${counted(wanted - sampled, 'more trace')} in a random sample.`,
  )
  return control('provenance', summary, mend, [
    ...gaps.map(({ fact, without }) => ofTraces(`Without ${fact}`, without)),
    ofTraces(`Without ${FACT_LABELS.reviewerNote}`, isReviewed ? [] : unnoted),
  ])
}

function realResults(traces: ControlTrace[]): Control {
  const synthetic = traces.filter((trace) => trace.synthetic)
  if (synthetic.length > 0) {
    const summary = `${showCount(synthetic.length)} of ${counted(traces.length, 'counted trace')} ${synthetic.length === 1 ? 'is' : 'are'} scripted or synthetic, and not the work of a model.`
    const mend = "Report from a suite that holds only real models' traces."
    return control('real-results', summary, mend, [ofTraces('Scripted or synthetic', synthetic)])
  }
  return modelScores(traces).length > 0
    ? control('real-results', 'No counted trace is marked as scripted or synthetic.', '', [])
    : control('real-results', 'No model has a score yet.', 'Run or import traces, and score them.', [])
}
