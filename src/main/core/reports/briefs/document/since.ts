import { showScore, showTime } from '#shared/text/display.ts'
import { type Block, list, section, tableOf } from './blocks.ts'
import { type BriefContent, signed } from './content.ts'
export function changes({ evidence, figures, leaderboard, tasks, status, volumes }: BriefContent): Block[] {
  const { previous, suite, traces } = evidence
  if (!previous) return []
  const scoresOf = (models: { model: string; score: number | null }[]): Map<string, number | null> =>
    new Map(models.map(({ model, score }) => [model, score]))
  const before = scoresOf(previous.models.map((each) => ({ ...each, model: figures.nameOf(each.model) })))
  const now = scoresOf(leaderboard.models)
  const change = (what: string, from: string | null, to: string): string | false =>
    from !== null && from !== to && `${what} went from ${from} to ${to}.`
  const shown = (scores: Map<string, number | null>, model: string): string =>
    scores.has(model) ? showScore(scores.get(model) ?? null) : 'Not in it'
  const moved = [...new Set([...now.keys(), ...before.keys()])].filter(
    (model) => shown(before, model) !== shown(now, model),
  )
  const difference = (model: string): number | null => {
    const from = before.get(model)
    const to = now.get(model)
    return typeof from === 'number' && typeof to === 'number' ? to - from : null
  }
  return section('Since the last brief', 2, [
    ...list(
      `Your last brief on these tasks was issued on ${showTime(previous.issuedAt)}.`,
      change('The status', previous.status, status),
      change("The suite's version", previous.version, suite.version),
      change('The number of tasks', volumes.number(previous.tasks), volumes.number(tasks.length)),
      change('The number of traces', volumes.number(previous.traces), volumes.number(traces.length)),
      moved.length === 0 && 'No score has changed.',
    ),
    ...tableOf<string>(
      moved,
      ['Model', String],
      ['Last brief:', (model) => shown(before, model)],
      ['This brief:', (model) => shown(now, model)],
      ['Change:', (model) => signed(difference(model), 1)],
    ),
  ])
}
