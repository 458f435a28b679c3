import { mean } from '#core/lib/statistics/statistics.ts'
import { REPLICATION_BAR } from '#shared/model/acceptance.ts'
import { CONTROL_LABELS, type ControlResult, controlState, type Thresholds } from '#shared/model/controls.ts'
import { DIMENSIONS, FEWEST_TASKS, type Standing } from '#shared/model/leaderboard.ts'
import { IDENTITY_COLUMNS } from '#shared/text/comparison.ts'
import { counted, inWords, sentences, showRate, showScore } from '#shared/text/display.ts'
import { aside, type Block, list, section, tableOf } from './blocks.ts'
import { type BriefContent, percent } from './content.ts'

const VALUES_LISTED = 12

export function controls({ controls: results, anonymous }: BriefContent): Block[] {
  return section(
    'Controls',
    3,
    tableOf<ControlResult>(
      results,
      ['Control', ({ name }) => CONTROL_LABELS[name]],
      ['State', (each) => (each.met ? controlState(each) : { strong: controlState(each) })],
      !anonymous && ['What was found', ({ summary }) => summary],
    ),
    aside('A brief is Controlled when every control that applies is met, and otherwise Prototype.'),
  )
}

export function method(content: BriefContent): Block[] {
  return section('Method', 3, [
    ...identities(content),
    ...list(
      sample(content),
      ...taskMix(content),
      rubric(content),
      hiddenTests(content),
      ...acceptance(content),
      removals(content),
      ...notSent(content),
      verdictRules(content.evidence.thresholds),
      ...STATISTICS,
    ),
  ])
}

function identities({ figures, leaderboard: { models } }: BriefContent): Block[] {
  const exact = new Map(figures.models.map(({ model }) => [figures.nameOf(model), model]))
  return tableOf<Standing>(
    models,
    ['Model', ({ model }) => model],
    models.some(({ model }) => exact.get(model) !== model) && [
      'Exactly',
      ({ model }) => exact.get(model) ?? model,
    ],
    ...IDENTITY_COLUMNS,
  )
}

function sample({
  evidence: { traces, suite },
  leaderboard: { models },
  tasks,
  volumes,
}: BriefContent): string {
  const open = tasks.filter(({ split }) => split === 'public').length
  const scores = models.flatMap(({ score }) => score ?? [])
  const inspectable = traces.filter(({ split }) => split === 'public').length
  return sentences(
    `The evidence is ${volumes.of(traces.length, 'trace')} (a trace is the record of one attempt) of ${counted(models.length, 'model')} on ${volumes.of(tasks.length, 'task')}, from version ${suite.version} of the suite.`,
    `Of the tasks, ${volumes.number(open)} are public and ${volumes.number(tasks.length - open)} are holdouts, whose text is not disclosed.`,
    scores.length > 1 && `The models average ${showScore(mean(scores))}.`,
    inspectable > 0
      ? `You can ask to inspect the ${volumes.of(inspectable, 'trace')} of public tasks.`
      : 'No trace is of a public task, so none can be inspected.',
  )
}

function taskMix({ leaderboard: { breakdowns }, volumes }: BriefContent): string[] {
  return DIMENSIONS.filter((dimension) => dimension !== 'split').flatMap((dimension) => {
    const groups = breakdowns.filter((each) => each.dimension === dimension).sort((a, b) => b.tasks - a.tasks)
    const named = groups
      .slice(0, VALUES_LISTED)
      .map(({ value, tasks }) => `${value ?? 'not stated'} (${volumes.number(tasks)})`)
    const rest = groups.length > VALUES_LISTED ? ', and smaller groups' : ''
    return groups.length > 0 ? `Tasks by ${dimension}: ${named.join(', ')}${rest}.` : []
  })
}

function rubric({ evidence: { rubric: components } }: BriefContent): string {
  const total = components.reduce((sum, { weight }) => sum + weight, 0)
  return total > 0
    ? `The rubric weighs ${inWords(components.map(({ component, weight }) => `${component} at ${percent((100 * weight) / total)}`))}.`
    : "There is no rubric: a score comes from the task's own checks, or from the harness that ran it."
}

function verdictRules({ recommendAt, pilotAt }: Thresholds): string {
  return sentences(
    `With missing results at 0, Recommended needs ${recommendAt} and Worth a pilot needs ${pilotAt}, in the score and, where a pass is defined, in the share of tasks finished.`,
    `Recommended also needs their ranges to stay above ${pilotAt}. There is no verdict under ${FEWEST_TASKS} tasks, or where the missing results would decide it.`,
    "Models that can't be told apart share a rank (=), or have overlapping ranks.",
    'The first choice has the best verdict, then the best rank, then the lowest cost for each finished task if all have a price, and otherwise the highest lower bound.',
  )
}

function hiddenTests({ tasks, volumes }: BriefContent): string {
  const tested = tasks.filter(({ hiddenTests: count }) => count !== null)
  if (tested.length === 0) return 'The suite holds no hidden tests of its own.'
  const counts = tested.map(({ hiddenTests: count }) => Number(count)).sort((a, b) => a - b)
  const [fewest, middle, most] = [0, Math.floor((counts.length - 1) / 2), -1].map((at) =>
    volumes.number(Number(counts.at(at))),
  )
  return `Hidden tests score ${volumes.number(tested.length)} of ${volumes.of(tasks.length, 'task')}: the fewest on a task is ${fewest}, the median ${middle} and the most ${most}.`
}

function notSent({ evidence, figures }: BriefContent): string[] {
  return (evidence.notSent ?? []).map(
    ({ model, settings }) =>
      `${figures.nameOf(model)} ran without the pinned ${settings.join(' and ')}, which it does not take.`,
  )
}

function acceptance({ tasks, volumes }: BriefContent): string[] {
  const total = (field: 'agreed' | 'compared'): number => tasks.reduce((sum, task) => sum + task[field], 0)
  const accepted = tasks.filter((task) => task.accepted)
  const replicated = tasks.filter(({ compared }) => compared > 0)
  return [
    sentences(
      `Of ${volumes.of(tasks.length, 'task')}, ${volumes.number(accepted.length)} had their grading verified and repeated by two people other than the author.`,
      replicated.length === 0
        ? 'Grader agreement across environments was not measured.'
        : `Grader agreement across environments: ${showRate((100 * total('agreed')) / total('compared'))} of ${volumes.of(total('compared'), 'test result')}, on ${volumes.of(replicated.length, 'task')}. The bar is ${REPLICATION_BAR}%.`,
    ),
  ]
}

function removals({ evidence: { checks }, volumes }: BriefContent): string {
  if (checks.checked === 0) return 'These tasks were not checked for accidental passes or leaked answers.'
  const tally = ({ removed, remaining }: typeof checks.leaks): string =>
    `${volumes.number(removed)} removed, ${volumes.number(remaining)} remaining`
  return `Checks of ${volumes.of(checks.checked, 'task')} looked for accidental passes (${tally(checks.accidentalPasses)}) and for leaks (${tally(checks.leaks)}).`
}

const STATISTICS = [
  "A task is finished when an attempt passes. A score also gives partial credit. Each is a mean over tasks, so repeats of a task count once. Ranges are 95% intervals: Wilson's for pass or fail, Student's t for graded scores. A dash is a figure that was not measured, and is not zero.",
  "Two models are compared on the tasks that both attempted, by McNemar's exact test or the paired t-test, with Holm's correction for the number of pairs. A pair is decided at the 5% level, on 10 shared tasks or more, and only if neither its missing attempts nor uneven review could undo that.",
  "An attempt that a model ended itself, as by refusing or overflowing its context, counts as 0. One that met a provider's or a harness's fault, or awaits a judge or a reviewer, is missing.",
  'An attempt that reviewers reject counts as 0, one that they find partial is not finished, and a pass that they dispute is missing. Where nothing else scores it, accepted is 100 and partial is 50. Blind choices between two attempts change no score.',
  "A holdout's cost and time are rounded to two significant digits, so that they can't be matched to a vendor's logs.",
]
