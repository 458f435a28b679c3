import type { Leaderboard, Pair } from '../model/leaderboard.ts'
import { SCRIPTED } from '../model/trace.ts'
import { publicGapWarnings } from './comparison.ts'
import { counted, inWords, settled, showInterval, showP, showScore, UNKNOWN } from './display.ts'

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
  const tied = settled(Number(others[0]?.score)) === settled(Number(leader.score))
  return [
    `${leader.model} ${tied ? 'shares' : 'has'} the highest score: ${figures}.`,
    level && `On this evidence it can't be told apart from ${level}.`,
    ahead && `It is ahead of ${ahead} by more than chance explains.`,
    behind && `On the tasks that both attempted, it is behind ${behind}.`,
    apart && `It shares no scored task with ${apart}, so they can't be compared.`,
  ]
    .filter(Boolean)
    .join(' ')
}

export function pairVerdict(pair: Pair): string {
  if (pair.p === null) return 'No shared tasks'
  const verdict = pair.decided
    ? `${Number(pair.difference) > 0 ? pair.a : pair.b} is better`
    : "Can't be told apart"
  return `${verdict} (${showP(pair.p)})`
}

/** Reviewers' blind choices, for the pair's first model against its second. */
export function showPreferences({ preferences }: Pair): string {
  return preferences ? `${preferences.a} for, ${preferences.b} against, ${preferences.equal} equal` : UNKNOWN
}

/** What limits the figures, apart from sampling noise. */
export function cautions(leaderboard: Leaderboard): string[] {
  const { models, pairs, unattributed, caveats } = leaderboard
  const total = (field: 'errors' | 'unscored' | 'failed' | 'timeouts'): number =>
    models.reduce((sum, each) => sum + each[field], 0)
  const tasksOf = new Map(models.map((each) => [each.model, each.tasks]))
  const uneven = pairs.some(({ a, b, tasks }) => {
    const sizes = [tasksOf.get(a) ?? 0, tasksOf.get(b) ?? 0]
    return Math.min(...sizes) > 0 && tasks < Math.max(...sizes)
  })
  return [
    ...caveats,
    ...publicGapWarnings(leaderboard),
    models.some(({ model }) => model.startsWith(SCRIPTED)) &&
      `Rows named ${SCRIPTED}… are scripted baselines, not models.`,
    uneven &&
      'The models were scored on different tasks, so their scores are not like for like. Each pair is compared on the tasks that both attempted.',
    total('errors') > 0 &&
      `Left out of every score: ${counted(total('errors'), 'trace')} that ended in an infrastructure error.`,
    total('unscored') > 0 && `Left out of every score: ${counted(total('unscored'), 'unscored trace')}.`,
    total('failed') + total('timeouts') > 0 &&
      `Counted as the models' own results: ${counted(total('failed'), 'trace')} that gave up or used up a limit, and ${total('timeouts')} that ran out of time.`,
    unattributed > 0 && `Not ranked: ${counted(unattributed, 'trace')} whose source names no model.`,
  ].filter((caution) => caution !== false)
}
