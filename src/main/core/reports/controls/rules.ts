import {
  type Control,
  type Culprits,
  PROVENANCE_FIELDS,
  type ProvenanceField,
  type Thresholds,
} from '#shared/model/controls.ts'
import { isCounted } from '#shared/model/task.ts'
import { counted, inWords, sentences, showCount } from '#shared/text/display.ts'
import { atCeiling, type ModelScore, modelScores, NOISE, tellingTraces } from './ranking.ts'
import { closeModels, shortfallsOf } from './repeats.ts'
import type { ControlRows, ControlTask, ControlTrace } from './rows.ts'
import { type Listed, type Survey, surveyTraces } from './survey.ts'

const DAY_MS = 86_400_000

/** Pure, and free of Node. `now` is in ISO form. */
export function judgeControls<Trace extends ControlTrace>(
  rows: ControlRows<Trace>,
  thresholds: Thresholds,
  now: string,
): Control[] {
  const survey = surveyTraces(rows, thresholds)
  const ranking = modelScores(survey.results)
  return [
    freshness(rows.tasks, thresholds, now),
    leakage(rows.tasks),
    repeats(survey, ranking, thresholds),
    retirement(rows.tasks, survey, ranking, thresholds),
    provenance(survey, thresholds),
    realResults(survey, ranking),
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
    culprits: culprits.filter(({ ids, unlisted }) => ids.length > 0 || unlisted),
  }
}

function ofTasks(what: string, tasks: { task: string }[]): Culprits {
  return { what, kind: 'task', ids: tasks.map(({ task }) => task) }
}

function ofTraces(what: string, { count, ids }: Listed): Culprits {
  return { what, kind: 'trace', ids, ...(count > ids.length && { unlisted: count - ids.length }) }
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

function repeats({ shortfalls }: Survey, ranking: ModelScore[], thresholds: Thresholds): Control {
  const close = closeModels(ranking, thresholds)
  const short = shortfallsOf(close, shortfalls)
  const byModel = Map.groupBy(short, ({ model }) => model)
  const missing = short.reduce((sum, each) => sum + each.missing, 0)
  const near = `within ${counted(thresholds.closePoints, 'point')} of a neighbour or a verdict threshold`
  const seeds = counted(thresholds.seeds, 'seed')
  const summary =
    close.length === 0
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

function retirement(
  tasks: ControlTask[],
  { results }: Survey,
  ranking: ModelScore[],
  { ceiling }: Thresholds,
): Control {
  const byTask = Map.groupBy(results, ({ task }) => task)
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

function provenance({ traces, sampled, lacking }: Survey, { notedShare, sampleSize }: Thresholds): Control {
  const gaps = PROVENANCE_FIELDS.filter((field) => field !== 'reviewerNote')
    .map((field) => ({ fact: FACT_LABELS[field], without: lacking[field] }))
    .filter(({ without }) => without.count > 0)
  const unnoted = lacking.reviewerNote
  const wanted = Math.min(sampleSize, traces)
  const isReviewed = sampled >= wanted || 100 * (1 - unnoted.count / traces) >= notedShare - NOISE
  const unrecorded = [...Map.groupBy(gaps, ({ without }) => without.count)].map(
    ([count, facts]) =>
      `${count === traces ? 'No trace records' : `${counted(count, 'trace does', 'traces do')} not record`} ${inWords(
        facts.map(({ fact }) => fact),
        'or',
      )}.`,
  )
  const summary = sentences(
    ...(gaps.length > 0 ? unrecorded : ["Every trace records its date, harness, seed and model's version."]),
    `Reviewers graded ${showCount(sampled)} at random, and wrote a note on ${showCount(traces - unnoted.count)}, of ${counted(traces, 'trace')}.`,
    `The control asks for ${showCount(wanted)} at random, or for a note on ${notedShare < 100 ? `${notedShare}% of them` : 'each'}.`,
  )
  const mend = sentences(
    gaps.length > 0 && `Use runs or exports that record ${inWords(gaps.map(({ fact }) => fact))}.`,
    !isReviewed && `Review ${counted(wanted - sampled, 'more trace')} in a random sample.`,
  )
  return control('provenance', summary, mend, [
    ...gaps.map(({ fact, without }) => ofTraces(`Without ${fact}`, without)),
    ...(isReviewed ? [] : [ofTraces(`Without ${FACT_LABELS.reviewerNote}`, unnoted)]),
  ])
}

function realResults({ traces, synthetic }: Survey, ranking: ModelScore[]): Control {
  if (synthetic.count > 0) {
    const summary = `${showCount(synthetic.count)} of ${counted(traces, 'counted trace')} ${synthetic.count === 1 ? 'is' : 'are'} scripted or synthetic, and not the work of a model.`
    const mend = "Report from a suite that holds only real models' traces."
    return control('real-results', summary, mend, [ofTraces('Scripted or synthetic', synthetic)])
  }
  return ranking.length > 0
    ? control('real-results', 'No counted trace is marked as scripted or synthetic.', '', [])
    : control('real-results', 'No model has a score yet.', 'Run or import traces, and score them.', [])
}
