import {
  allOf,
  hasSpread,
  holm,
  known,
  mean,
  meanOrNull,
  welchAbove,
} from '#core/lib/statistics/statistics.ts'
import { type Breakdown, DIMENSIONS, type PublicGap } from '#shared/model/leaderboard.ts'
import { SIGNIFICANCE } from './pairs.ts'
import { type Contender, scoreInterval, type TaskLabels } from './results.ts'

const DIFFICULTIES = ['easy', 'medium', 'hard']
const FLAGGED_FROM_POINTS = 10

/** A dimension that no task states is left out. */
export function breakDown(contenders: Contender[], tasks: Map<number, TaskLabels>): Breakdown[] {
  return DIMENSIONS.flatMap((dimension) => {
    const groups = Map.groupBy(tasks.keys(), (task) => tasks.get(task)?.[dimension] ?? null)
    if ([...groups.keys()].every((value) => value === null)) return []
    return [...groups]
      .sort(([a], [b]) => (sortKey(a) < sortKey(b) ? -1 : 1))
      .map(([value, members]) => ({
        dimension,
        value,
        tasks: members.length,
        models: contenders.map(({ model, results }) => {
          const scores = known(members, (task) => results.get(task)?.score)
          return {
            model,
            tasks: scores.length,
            score: meanOrNull(scores),
            interval: scores.length > 0 ? scoreInterval(scores) : null,
          }
        }),
      }))
  })
}

// Not by locale, because a verifier elsewhere must reach the same order.
function sortKey(value: string | null): string {
  if (value === null) return '2'
  const level = DIFFICULTIES.indexOf(value.toLowerCase())
  return level < 0 ? `1${value}` : `0${level}${value}`
}

/** Each task counts as the model's lead over the others on it, so holdouts that are simply harder flag nobody. */
export function publicGaps(contenders: Contender[], tasks: Map<number, TaskLabels>): PublicGap[] {
  if (![...tasks.values()].some(({ split }) => split === 'public')) return []
  const gaps = contenders.flatMap(({ model, results }) => {
    const leads = { public: [] as number[], holdout: [] as number[] }
    const rivals = contenders.filter((other) => other.model !== model)
    for (const [task, { score }] of results) {
      const split = tasks.get(task)?.split
      const others = known(rivals, (rival) => rival.results.get(task)?.score)
      if (others.length > 0 && (split === 'public' || split === 'holdout'))
        leads[split].push(score - mean(others))
    }
    if (leads.public.length < 2 || leads.holdout.length < 2) return []
    const gap = mean(leads.public) - mean(leads.holdout)
    const all = leads.public.length + leads.holdout.length
    // Without any spread, it is the chance that shuffled splits would separate as cleanly.
    const cleanly = gap > 1e-9 ? allOf(all, leads.public.length, leads.public.length) : 1
    return [
      {
        model,
        gap,
        p:
          hasSpread(leads.public) || hasSpread(leads.holdout)
            ? welchAbove(leads.public, leads.holdout)
            : cleanly,
      },
    ]
  })
  const adjusted = holm(gaps.map(({ p }) => p))
  return gaps.map((each, index) => ({
    ...each,
    flagged: each.gap >= FLAGGED_FROM_POINTS && (adjusted[index] as number) < SIGNIFICANCE,
  }))
}
