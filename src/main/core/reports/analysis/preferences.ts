import type { TestedPair } from '#shared/model/leaderboard.ts'

/** Reviewers' blind choices between two candidates. */
export interface PreferenceTally {
  a: string
  b: string
  forA: number
  forB: number
  equal: number
}

/** `a` and `b` are the refs of the two traces. */
export interface BlindChoice {
  a: number
  b: number
  choice: 'a' | 'b' | 'equal'
}

export function tallyPreferences(
  choices: BlindChoice[],
  attempts: Iterable<{ ref: number; model: string | null }[]>,
): PreferenceTally[] {
  if (choices.length === 0) return []
  const models = new Map<number, string | null>(
    choices.flatMap(({ a, b }) => [
      [a, null],
      [b, null],
    ]),
  )
  for (const rows of attempts) for (const { ref, model } of rows) if (models.has(ref)) models.set(ref, model)
  const tallies = new Map<string, PreferenceTally>()
  for (const each of choices) {
    const [a, b] = [models.get(each.a), models.get(each.b)].sort()
    if (!a || !b || a === b) continue
    const tally = tallies.get(`${a}\n${b}`) ?? { a, b, forA: 0, forB: 0, equal: 0 }
    tallies.set(`${a}\n${b}`, tally)
    tally[each.choice === 'equal' ? 'equal' : models.get(each[each.choice]) === a ? 'forA' : 'forB'] += 1
  }
  return [...tallies.values()]
}

export function withPreferences<Pair extends TestedPair>(pairs: Pair[], tallies: PreferenceTally[]): Pair[] {
  const byPair = new Map(
    tallies.flatMap(({ a, b, forA, forB, equal }) => [
      [`${a}\n${b}`, { a: forA, b: forB, equal }],
      [`${b}\n${a}`, { a: forB, b: forA, equal }],
    ]),
  )
  return pairs.map((pair) => {
    const preferences = byPair.get(`${pair.a}\n${pair.b}`)
    return preferences ? { ...pair, preferences } : pair
  })
}
