import { DIMENSIONS } from '#shared/model/leaderboard.ts'
import { RESULT_LABELS, resultOf } from '#shared/model/trace.ts'
import { showRate, showScore, UNKNOWN } from '#shared/text/display.ts'
import type { EvidenceTrace } from '../evidence.ts'
import { countedIn } from '../evidence.ts'
import { type Block, list, paragraph, section, tableOf } from './blocks.ts'
import type { BriefContent } from './content.ts'

const VALUES_LISTED = 12

export function representativeTraces({ evidence, leaderboard, tasks }: BriefContent): Block[] {
  const traces = countedIn(evidence)
  const place = ({ model }: EvidenceTrace): number => {
    const index = leaderboard.models.findIndex((each) => each.model === model)
    return index < 0 ? leaderboard.models.length : index
  }
  const best = (a: EvidenceTrace, b: EvidenceTrace): number => (b.score ?? -1) - (a.score ?? -1)
  const shown = traces.filter((trace) => trace.shown).sort((a, b) => place(a) - place(b) || best(a, b))
  if (shown.length === 0) return []
  const byName = new Map(tasks.map((each) => [each.task, each]))
  const byTask = Map.groupBy(traces, ({ task }) => task)
  const topRun = ({ task }: EvidenceTrace): string => {
    const scored = (byTask.get(task) ?? []).filter(({ score }) => score !== null)
    const [top] = scored.sort((a, b) => best(a, b) || place(a) - place(b))
    if (!top) return UNKNOWN
    const level = new Set(scored.filter(({ score }) => score === top.score).map(({ model }) => model)).size
    return `${showScore(top.score)} by ${level > 1 ? `${level} models` : (top.model ?? 'an unknown model')}`
  }
  const notes = shown.flatMap((trace) =>
    (trace.shown?.notes ?? []).flatMap(({ reviewer, signed, about, note }): Block[] => [
      paragraph(
        { strong: nameOf(trace) },
        `, ${trace.model ?? 'model unknown'}. ${about}, by ${reviewer}${signed ? '' : ' (unsigned)'}:`,
      ),
      { kind: 'quotation', text: note },
    ]),
  )
  return section('Representative traces', 2, [
    paragraph(
      'These are a pass and a failure of each leading model that has one, and any trace that reviewers wrote about for you. ' +
        'Each task has its own rule for passing, so a high score can fail. ' +
        'A holdout is named by a handle, because its text would lose its worth once seen.',
    ),
    ...tableOf<EvidenceTrace>(
      shown,
      ['Task', nameOf],
      ['Domain', ({ task }) => byName.get(task)?.domain ?? UNKNOWN],
      ['Split', ({ split }) => split],
      ['Difficulty', ({ task }) => byName.get(task)?.difficulty ?? UNKNOWN],
      ['Model', ({ model }) => model ?? UNKNOWN],
      ['Result', (trace) => RESULT_LABELS[resultOf(trace)]],
      ['Score:', ({ score }) => showScore(score)],
      ['Top run', topRun],
    ),
    ...section("Reviewers' notes", 3, notes),
  ])
}

function nameOf({ task, shown }: EvidenceTrace): string {
  return shown?.publicTitle ? `${shown.publicTitle} (${task})` : task
}

export function taskMix({ leaderboard: { breakdowns }, volumes }: BriefContent): Block[] {
  const lines = DIMENSIONS.flatMap((dimension) => {
    const groups = breakdowns.filter((each) => each.dimension === dimension).sort((a, b) => b.tasks - a.tasks)
    const listed = groups
      .slice(0, VALUES_LISTED)
      .map(({ value, tasks }) => `${value ?? 'not stated'} (${volumes.number(tasks)})`)
    const rest = groups.length > VALUES_LISTED ? ', and smaller groups' : ''
    return groups.length > 0 ? [`Tasks by ${dimension}: ${listed.join(', ')}${rest}.`] : []
  })
  return section('Task mix', 2, list(...lines))
}

export function rubric({ evidence: { rubric: components } }: BriefContent): Block[] {
  const total = components.reduce((sum, { weight }) => sum + weight, 0)
  const table = tableOf(
    components,
    ['Component', ({ component }) => component],
    ['Share of the score:', ({ weight }) => showRate(total > 0 ? (100 * weight) / total : null)],
  )
  const without =
    "The suite has no rubric of components. A trace's score comes from its task's own checks, or from the harness that ran it."
  return section('Rubric', 2, table.length > 0 ? table : [paragraph(without)])
}
