import { exactSignP, hasSpread, holm, weakestPairedT } from '#core/lib/statistics/statistics.ts'
import {
  type Doubt,
  FEWEST_TASKS,
  type Interval,
  type Pair,
  type TestedPair,
} from '#shared/model/leaderboard.ts'
import type { TaskBounds } from './bounds.ts'
import { SIGNIFICANCE, testPair } from './pairs.ts'
import type { Contender } from './results.ts'

export interface Rival extends Contender {
  byTask: Map<number, TaskBounds>
}

// Each is ruled out by a p that is at least as high as the one before it.
const DOUBTS = ['chance', 'missing', 'uneven-review'] as const satisfies Doubt[]
type Ps = Record<(typeof DOUBTS)[number], number>

/** Every pair. One is decided only if it would be whatever its missing attempts gave, and without uneven review. */
export function decidePairs(rivals: Rival[]): Pair[] {
  const all = rivals.flatMap((a, index) =>
    rivals.slice(index + 1).map((b) => ({ a, b, pair: testPair(a, b) })),
  )
  const tested = all.filter(({ pair }) => pair.tasks >= FEWEST_TASKS)
  const ps = tested.map(({ a, b, pair }) =>
    Number(pair.difference) > 0 ? psOf(pair, a, b) : psOf(pair, b, a),
  )
  const corrected = DOUBTS.map((doubt) => holm(ps.map((each) => each[doubt])))
  const places = new Map(tested.map(({ pair }, place) => [pair, place]))
  return all.map(({ pair }): Pair => {
    const place = places.get(pair)
    if (place === undefined) return { ...pair, correctedP: null, doubt: 'few-tasks' }
    const doubt = DOUBTS.find((_, stage) => Number(corrected[stage]?.[place]) >= SIGNIFICANCE) ?? null
    return { ...pair, decided: doubt === null, correctedP: corrected[0]?.[place] ?? null, doubt }
  })
}

function psOf(pair: TestedPair, leader: Rival, other: Rival): Ps {
  const chance = pair.p as number
  if (chance >= SIGNIFICANCE) return { chance, missing: chance, 'uneven-review': chance }
  const leads: Interval[] = []
  // Reviews count only on the tasks where the two had as much of them.
  const evenLeads: Interval[] = []
  let [hasMissing, isUneven] = [false, false]
  for (const [task, ours] of leader.byTask) {
    const theirs = other.byTask.get(task)
    if (!theirs) continue
    const lead = leadOf(ours.score, theirs.score)
    hasMissing ||= lead[1] > lead[0]
    isUneven ||= ours.reviewed !== theirs.reviewed
    leads.push(lead)
    evenLeads.push(ours.reviewed === theirs.reviewed ? lead : leadOf(ours.unreviewed, theirs.unreviewed))
  }
  const missing = hasMissing ? Math.max(chance, weakestP(pair, leads)) : chance
  return {
    chance,
    missing,
    'uneven-review': isUneven ? Math.max(missing, weakestP(pair, evenLeads)) : missing,
  }
}

function leadOf(ours: Interval, theirs: Interval): Interval {
  return [ours[0] - theirs[1], ours[1] - theirs[0]]
}

/** The highest p that any leads within these ranges would give, or 1 if they could turn the pair around. */
function weakestP({ test }: TestedPair, leads: Interval[]): number {
  const lows = leads.map((lead) => lead[0])
  const wins = lows.filter((low) => low > 1e-9).length
  const losses = lows.filter((low) => low < -1e-9).length
  const bySigns = wins > losses ? exactSignP(wins, losses) : 1
  if (test === 'mcnemar' && lows.every((low) => low % 100 === 0)) return bySigns
  return Math.max(weakestPairedT(leads), hasSpread(lows) ? 0 : bySigns)
}

/** The same pair, from its second model's side. */
export function turnedRound({ a, b, wins, losses, difference, interval, ...pair }: Pair): Pair {
  return {
    a: b,
    b: a,
    ...pair,
    wins: losses,
    losses: wins,
    difference: difference === null ? null : 0 - difference,
    interval: interval && [0 - interval[1], 0 - interval[0]],
  }
}
