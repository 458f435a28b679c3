import { type Control, type Culprits, PROVENANCE_FIELDS, type Thresholds } from '#shared/model/controls.ts'
import { isCounted } from '#shared/model/task.ts'
import { counted, sentences, showCount } from '#shared/text/display.ts'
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
  return { name, met, summary, mend: met ? null : mend, culprits: culprits.filter(({ ids }) => ids.length) }
}

function ofTasks(what: string, tasks: { task: string }[]): Culprits {
  return { what, kind: 'task', ids: tasks.map(({ task }) => task) }
}

function ofTraces(what: string, traces: ControlTrace[]): Culprits {
  return { what, kind: 'trace', ids: traces.map(({ traceId }) => traceId) }
}

function freshness(tasks: ControlTask[], { refreshDays }: Thresholds, now: string): Control {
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
  const drawn = 'drawn from public examples, vendor demos or contaminated material'
  const summary =
    bare.length > 0
      ? `${counted(bare.length, 'task')} ${drawn} ${bare.length === 1 ? 'has' : 'have'} no replacement, and so no part in any score.`
      : leaked.length > 0
        ? `Every task ${drawn} has a replacement variant.`
        : `No task in use is marked as ${drawn}.`
  const mend = bare.length > 0 ? 'Write a variant that replaces each, or retire it.' : ''
  return control('leakage', summary, mend, [ofTasks('Not counted', bare)])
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

function provenance(traces: ControlTrace[], { notedShare }: Thresholds): Control {
  const gaps = PROVENANCE_FIELDS.map((field) => ({
    field,
    lacking: traces.filter(({ lacks }) => lacks.includes(field)),
  })).filter(({ lacking }) => lacking.length > 0)
  const unmet = gaps
    .filter(
      ({ field, lacking }) =>
        field !== 'reviewerNote' || 100 * (1 - lacking.length / traces.length) < notedShare - NOISE,
    )
    .map(({ field }) => field)
  const unrecorded = unmet.filter((field) => field !== 'reviewerNote' && field !== 'retirementStatus')
  const counts = gaps.map(
    ({ field, lacking }) =>
      `${showCount(lacking.length)} ${lacking.length === 1 ? 'lacks' : 'lack'} ${field}`,
  )
  const summary = sentences(
    gaps.length > 0
      ? `Of ${counted(traces.length, 'counted trace')}, ${counts.join(', ')}.`
      : `No counted trace lacks any of ${PROVENANCE_FIELDS.join(', ')}.`,
    notedShare < 100 && `The suite asks for a reviewer's note on ${notedShare}% of them.`,
  )
  const mend = sentences(
    unrecorded.length > 0 && `Use runs or exports that record ${unrecorded.join(', ')}.`,
    unmet.includes('reviewerNote') && 'Review the traces, with a note on each.',
    unmet.includes('retirementStatus') && "State each task's retirement status, or record a decision on it.",
  )
  const culprits = gaps.map(({ field, lacking }) => ofTraces(`Without ${field}`, lacking))
  return control('provenance', summary, mend, culprits)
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
