import type { TestedPair } from '#shared/model/leaderboard.ts'

export interface Ranks {
  /** One more than the number of models above it. A model that beat one of those is above it too. */
  best(model: string): number
  /** How many models are below it, in the same sense. */
  beaten(model: string): number
}

export function ranksFrom(pairs: TestedPair[]): Ranks {
  const wins = pairs
    .filter(({ decided }) => decided)
    .map(({ a, b, difference }) =>
      Number(difference) > 0 ? { winner: a, loser: b } : { winner: b, loser: a },
    )
  const reach = (from: 'winner' | 'loser', to: 'winner' | 'loser'): ((model: string) => number) => {
    const steps = Map.groupBy(wins, (win) => win[from])
    return (model) => {
      const line = new Set([model])
      for (const each of line) for (const win of steps.get(each) ?? []) line.add(win[to])
      return line.size - 1
    }
  }
  const above = reach('loser', 'winner')
  return { best: (model) => above(model) + 1, beaten: reach('winner', 'loser') }
}
