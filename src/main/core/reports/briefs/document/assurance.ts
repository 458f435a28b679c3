import { REPLICATION_BAR } from '#shared/model/acceptance.ts'
import { CONTROL_LABELS, type ControlResult } from '#shared/model/controls.ts'
import { counted, sentences, showCount, showRate, showTime } from '#shared/text/display.ts'
import type { CarriedOver } from '../history/schema.ts'
import { type Block, list, type Phrase, paragraph, present, section, tableOf } from './blocks.ts'
import type { BriefContent } from './content.ts'

const TASKS_LISTED = 30

export function controls({ controls: results, anonymous }: BriefContent): Block[] {
  return section('Controls', 2, [
    paragraph(
      'The status is Controlled only when every control is met and no trace is scripted or synthetic. Otherwise it is Prototype.',
    ),
    ...tableOf<ControlResult>(
      results,
      ['Control', ({ name }) => CONTROL_LABELS[name]],
      ['State', ({ met }) => (met ? 'Met' : { strong: 'Not met' })],
      !anonymous && ['Finding', ({ summary }) => summary],
      !anonymous &&
        results.some(({ met }) => !met) && ['What mends it', ({ mend }) => mend ?? 'Nothing is needed.'],
    ),
  ])
}

export function method(content: BriefContent): Block[] {
  return [
    ...section(
      'Method',
      2,
      list(hiddenTests(content), ...acceptance(content), removals(content), ...notSent(content)),
    ),
    ...section('Statistics', 3, list(...STATISTICS)),
    ...seals(content),
  ]
}

function hiddenTests({ tasks, volumes, anonymous }: BriefContent): string {
  const tested = tasks.filter(({ hiddenTests: count }) => count !== null)
  if (tested.length === 0)
    return 'Hidden tests: Holdfast holds none for these tasks. They were scored by other checks, or by the harness that ran them.'
  const counts = tested.map(({ hiddenTests: count }) => Number(count)).sort((a, b) => a - b)
  const [fewest, middle, most] = [0, Math.floor((counts.length - 1) / 2), -1].map((at) =>
    volumes.number(Number(counts.at(at))),
  )
  const each = tested.map(({ task, hiddenTests: count }) => `${task} (${showCount(count)})`)
  return sentences(
    `Hidden tests score ${volumes.number(tested.length)} of ${volumes.of(tasks.length, 'task')}: the fewest on a task is ${fewest}, the median ${middle} and the most ${most}.`,
    !anonymous && tested.length <= TASKS_LISTED && `For each task: ${each.join(', ')}.`,
  )
}

function notSent({ evidence }: BriefContent): string[] {
  return (evidence.notSent ?? []).map(
    ({ model, settings }) =>
      `${model} ran without the pinned ${settings.join(' and ')}, which it does not take.`,
  )
}

function acceptance({ tasks, volumes }: BriefContent): string[] {
  const total = (field: 'agreed' | 'compared'): number => tasks.reduce((sum, task) => sum + task[field], 0)
  const accepted = tasks.filter((task) => task.accepted)
  const replicated = tasks.filter(({ compared }) => compared > 0)
  return [
    `Separation of roles: ${volumes.number(accepted.length)} of ${volumes.of(tasks.length, 'task')} passed the checks of a verifier and a grader-replicator, each with another key than the author's.`,
    replicated.length === 0
      ? 'Grader agreement across environments was not measured.'
      : `Grader agreement across environments: ${showRate((100 * total('agreed')) / total('compared'))} of ${volumes.of(total('compared'), 'test result')}, on ${volumes.of(replicated.length, 'task')}. The bar is ${REPLICATION_BAR}%.`,
  ]
}

function removals({ evidence: { checks }, volumes }: BriefContent): string {
  if (checks.checked === 0)
    return 'Accidental passes and leaks: the vault records no check of these tasks for them.'
  const tally = ({ removed, remaining }: typeof checks.leaks): string =>
    `${volumes.number(removed)} removed, ${volumes.number(remaining)} remaining`
  return `Checks of ${volumes.of(checks.checked, 'task')} looked for accidental passes (${tally(checks.accidentalPasses)}) and for leaks (${tally(checks.leaks)}).`
}

const STATISTICS = [
  "A model's score is the mean over tasks of its mean on each task, so repeats of a task count once. Its pass rate is computed the same way.",
  "Intervals count tasks: Wilson's for pass or fail results, Student's t for graded scores.",
  "Two models are compared on the tasks that both attempted, by McNemar's exact test for single pass or fail results and by the paired t-test otherwise. The p shown is after Holm's correction for the number of pairs. A pair is decided at the 5% level, on 10 shared tasks or more, and only if no outcome of its missing attempts would undo that, and not by uneven review alone.",
  "An attempt that a model ended itself with no score, as by refusing or overflowing its context, counts as 0. One that met a provider's or a harness's fault, or awaits a judge or a reviewer, is missing.",
  'A trace that reviewers reject counts as 0, and one that they find partial does not pass. A pass that they dispute is missing. Where nothing else scores a trace, accepted is 100 and partial is 50. Blind choices between two traces change no score.',
  "The cost and time of a holdout's trace are rounded to two significant digits before any figure is computed from them.",
]

function seals({ evidence, anonymous }: BriefContent): Block[] {
  if (anonymous) return []
  const unsealed = evidence.traces.length - evidence.seals.reduce((sum, seal) => sum + seal.traces, 0)
  const points = evidence.seals.map(({ version, sealedAt, tasks, root, traces, imported, scoredLater }) => [
    `${counted(traces, 'trace')} ran under the seal of version ${version}, made on ${showTime(sealedAt)} over ${counted(tasks, 'task')}, with the root `,
    { code: root },
    sentences(
      '.',
      imported > 0 &&
        `Holdfast did not run ${showCount(imported)} of them: they were imported after the seal, and their files give no earlier date.`,
      scoredLater > 0 && `Another version's checks scored ${showCount(scoredLater)} of them.`,
    ),
  ])
  const advice =
    'A seal shows that the tasks were fixed before the run only if you received its file before the run. Compare its root with the one here.'
  return section(
    'Seals',
    3,
    list(
      ...points,
      evidence.carriedOver && carried(evidence.carriedOver),
      unsealed > 0 &&
        `${counted(unsealed, 'trace')} ran under no seal, so nothing shows that the tasks were fixed beforehand.`,
    ),
    ...present((points.length > 0 || evidence.carriedOver) && paragraph(advice)),
  )
}

function carried({ version, sealedAt, tasks, root, traces }: CarriedOver): Phrase[] {
  return [
    `The suite rolled over to version ${version} on ${showTime(sealedAt)}, with a seal over ${counted(tasks, 'task')} whose root is `,
    { code: root },
    `. ${counted(traces, 'trace is', 'traces are')} kept from before it, on tasks that it holds unrevised. Kept traces are counted under the seal that they ran under, if any.`,
  ]
}
