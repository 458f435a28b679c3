import type { Leaderboard, Pair, Standing } from '../model/leaderboard.ts'
import { SCRIPTED } from '../model/trace.ts'
import { publicGapWarnings, reviewedShare } from './comparison.ts'
import { counted, inWords, settled, showInterval, showP, showRate, showScore, UNKNOWN } from './display.ts'
import { narrowingSentence } from './verdicts.ts'

interface ReadoutStyle {
  list?(names: string[]): string
  /** False for a brief that gives no exact volumes. */
  countsTasks?: boolean
}

/** What the evidence supports about the lead, in the words that the window and the brief both use. */
export function readout(
  { models, pairs }: Leaderboard,
  { list = inWords, countsTasks = true }: ReadoutStyle = {},
): string {
  const [leader, ...others] = models.filter((each) => each.score !== null)
  if (!leader) return 'No trace with a named model has a score yet, so nothing can be ranked.'
  const figures = `${showScore(leader.score)} out of 100 (95% interval ${showInterval(leader.interval)})${countsTasks ? ` over ${counted(leader.tasks, 'task')}` : ''}`
  if (others.length === 0) return `${leader.model} scores ${figures}. It is the only model with a score.`

  const rivals = pairs.filter(
    (pair) => pair.a === leader.model && others.some((each) => each.model === pair.b),
  )
  const named = (test: (pair: Pair) => boolean): string => list(rivals.filter(test).map((pair) => pair.b))
  const ahead = named((pair) => pair.decided && Number(pair.difference) > 0)
  const behind = named((pair) => pair.decided && Number(pair.difference) < 0)
  const level = named((pair) => !pair.decided && pair.tasks > 0)
  const apart = named((pair) => pair.tasks === 0)
  const lead = settled(Number(leader.score)) - Math.max(...others.map(({ score }) => settled(Number(score))))
  const place =
    lead < 0 ? 'leads, by its rank and lower bound' : `${lead === 0 ? 'shares' : 'has'} the highest score`
  return [
    `${leader.model} ${place}: ${figures}.`,
    level && `On this evidence it can't be told apart from ${level}.`,
    ahead && `It is ahead of ${ahead} by more than chance explains.`,
    behind && `On the tasks that both attempted, it is behind ${behind}.`,
    apart && `It shares no scored task with ${apart}, so they can't be compared.`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** The p that it shows is the one that decides: after correction for the number of pairs. */
export function pairVerdict({ a, b, tasks, difference, doubt, correctedP }: Pair): string {
  if (correctedP === null) return tasks === 0 ? 'No shared tasks' : 'Too few shared tasks'
  const leader = Number(difference) > 0 ? a : b
  const p = `(corrected ${showP(correctedP)})`
  if (doubt === 'missing') return `Undecided: missing results could undo the lead of ${leader}`
  if (doubt === 'uneven-review') return `Undecided: uneven review could explain the lead of ${leader}`
  return `${doubt === null ? `${leader} is better` : "Can't be told apart"} ${p}`
}

/** Reviewers' blind choices, for the pair's first model against its second. */
export function showPreferences({ preferences }: Pair): string {
  return preferences ? `${preferences.a} for, ${preferences.b} against, ${preferences.equal} equal` : UNKNOWN
}

/** What limits the figures, apart from sampling noise and missing results. */
export function cautions(leaderboard: Leaderboard, amount = counted): string[] {
  const { models, unattributed, caveats, comparison } = leaderboard
  const { narrowed, setAside, tasks, sharedTasks } = comparison
  const total = (field: 'failed' | 'timeouts'): number => models.reduce((sum, each) => sum + each[field], 0)
  return [
    narrowed && narrowingSentence(narrowed, amount),
    ...caveats,
    ...publicGapWarnings(leaderboard),
    models.some(({ model }) => model.startsWith(SCRIPTED)) &&
      `Rows named ${SCRIPTED}… are scripted baselines, not models.`,
    sharedTasks < tasks &&
      'The models were set different tasks, so their scores are not like for like. Each pair is compared on the tasks that both attempted.',
    total('failed') + total('timeouts') > 0 &&
      `Counted as the models' own results: ${amount(total('failed'), 'trace')} that gave up, refused or used up a limit, and ${amount(total('timeouts'), 'trace')} that ran out of time.`,
    setAside.earlier > 0 &&
      `In no figure: ${amount(setAside.earlier, 'trace')} that answered an earlier version of a task.`,
    setAside.rollover > 0 &&
      `In no figure: ${amount(setAside.rollover, 'trace')} that a run since a rollover replaced.`,
    unevenReview(models),
    unattributed > 0 && `Not ranked: ${amount(unattributed, 'trace')} whose source names no model.`,
  ].filter((caution) => typeof caution === 'string')
}

function unevenReview(models: Standing[]): string | null {
  const shares = models.flatMap((each) => reviewedShare(each) ?? [])
  const [least, most] = [Math.min(...shares), Math.max(...shares)]
  const isMoved = models.some(
    ({ score, passRate, automatic }) => score !== automatic.score || passRate !== automatic.passRate,
  )
  return isMoved && least < most
    ? `Reviews change these results, and are uneven: from ${showRate(least)} to ${showRate(most)} of a model's traces were reviewed.`
    : null
}
