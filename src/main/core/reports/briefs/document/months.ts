import { holm, mean } from '#core/lib/statistics/statistics.ts'
import type { TestedPair } from '#shared/model/leaderboard.ts'
import { FEWEST_TASKS } from '#shared/model/leaderboard.ts'
import {
  counted,
  inWords,
  sentences,
  showCount,
  showInterval,
  showP,
  showScore,
  showTime,
} from '#shared/text/display.ts'
import { comparePairs, SIGNIFICANCE } from '../../analysis/pairs.ts'
import type { Contender } from '../../analysis/results.ts'
import type { Figures } from '../figures.ts'
import type { LastMonth, TaskScore } from '../history/schema.ts'
import { isWithheld } from '../relabel.ts'
import { aside, type Block, list, paragraph, present, section, tableOf } from './blocks.ts'
import { type BriefContent, signed } from './content.ts'

interface Shift extends TestedPair {
  model: string
  before: number
  after: number
  /** Whether every trace on these tasks was also in last month's brief. */
  isKept: boolean
}

/** A provider can change a model under its name, which a buyer must hear of on the first page. */
export function versionNotices({ evidence: { lastMonth }, leaderboard, figures }: BriefContent): Block[] {
  return (lastMonth?.models ?? []).flatMap(({ model, versions: before }) => {
    const shown = figures.nameOf(model)
    const { name = model, versions: now = [] } = leaderboard.models.find((each) => each.model === shown) ?? {}
    const added = now.filter((version) => !before.includes(version))
    if (before.length === 0 || added.length === 0 || before.some(isWithheld)) return []
    const text = sentences(
      `It answered as ${inWords(before)} last month, and as ${inWords(added)} since.`,
      added.length < now.length && 'One run met both, so its figures here mix them.',
    )
    return paragraph({ strong: `The version of ${shown === model ? name : shown} changed.` }, ` ${text}`)
  })
}

export function months({ evidence: { lastMonth }, tasks, figures }: BriefContent): Block[] {
  if (!lastMonth) return []
  const { brief, sharedTasks } = lastMonth
  const overall = shiftsOf(lastMonth, 1, figures)
  // Where every task was run again, this would repeat the first table.
  const isPartly = lastMonth.models.some(
    ({ scores }) => new Set(scores.map((row) => row[2] === null)).size > 1,
  )
  const again = isPartly ? shiftsOf(lastMonth, 2, figures) : []
  return section('Month on month', 2, [
    paragraph(
      `Last month's brief was issued on ${showTime(brief.issuedAt)}, from version ${brief.version}, and its brief.md has the SHA-256 `,
      { code: brief.sha256 },
      sentences(
        '.',
        lastMonth.corrected && 'It has since been corrected, and is compared as it was issued.',
        `Of this brief's ${counted(tasks.length, 'task')}, ${showCount(sharedTasks)} ${sharedTasks === 1 ? 'is' : 'are'} shared with it and unrevised.`,
        overall.length > 0
          ? 'Each model is compared on those where it has a score in both.'
          : 'No model has a score on one of them in both, so the months are not compared.',
      ),
    ),
    ...shiftTable(overall, 'This month:'),
    ...list(
      overall.some(({ isKept }) => isKept) &&
        "A model that was not run again keeps last month's traces on these tasks. Only new scoring can move its figure, which says nothing of how it would do today.",
    ),
    ...section(
      'Tasks that were run again',
      3,
      shiftTable(again, 'New traces:'),
      aside(
        "This month's scores keep last month's traces of the tasks that were not run again. Here the new ones stand alone.",
      ),
    ),
    ...present(
      overall.length > 0 &&
        aside(
          "The months are paired by task and tested as two models are, with Holm's correction for the number of models.",
        ),
    ),
  ])
}

function shiftsOf({ models }: LastMonth, column: 1 | 2, { nameOf }: Figures): Shift[] {
  const shifts = models.flatMap(({ model, scores }) => {
    const rows = scores.filter((row) => row[column])
    if (rows.length === 0) return []
    const before = rows.map((row) => row[0])
    const after = rows.map((row) => row[column] as TaskScore)
    const [pair] = comparePairs([contender(after), contender(before)]) as [TestedPair]
    const average = (side: TaskScore[]): number => mean(side.map(([score]) => score))
    return {
      ...pair,
      model: nameOf(model),
      before: average(before),
      after: average(after),
      isKept: rows.every((row) => !row[2]),
    }
  })
  const tested = shifts.filter(({ isKept }) => !isKept)
  const adjusted = holm(tested.map(({ p }) => Number(p)))
  for (const [index, shift] of tested.entries())
    Object.assign(shift, {
      p: adjusted[index],
      decided: shift.tasks >= FEWEST_TASKS && Number(adjusted[index]) < SIGNIFICANCE,
    })
  return shifts
}

function contender(scores: TaskScore[]): Contender {
  return {
    model: '',
    results: new Map(scores.map(([score, trials], task) => [task, { score, trials, passes: 0 }])),
  }
}

function shiftTable(shifts: Shift[], later: string): Block[] {
  return tableOf<Shift>(
    shifts,
    ['Model', ({ model }) => model],
    ['Shared tasks:', ({ tasks }) => showCount(tasks)],
    ['Last month:', ({ before }) => showScore(before)],
    [later, ({ after }) => showScore(after)],
    ['Change:', ({ difference }) => signed(difference, 1)],
    ['95% interval:', ({ interval }) => showInterval(interval)],
    ['Verdict', verdictOn],
  )
}

function verdictOn({ isKept, tasks, decided, difference, p }: Shift): string {
  if (isKept) return 'Not run again'
  if (tasks < FEWEST_TASKS) return 'Too few shared tasks'
  return `${decided ? (Number(difference) > 0 ? 'Better' : 'Worse') : "Can't be told apart"} (corrected ${showP(Number(p))})`
}
