import {
  detectableGap,
  exactSignP,
  hasSpread,
  holm,
  mean,
  pairedT,
  tasksToDetect,
  tInterval,
  variance,
  wilson,
} from '#core/lib/statistics/statistics.ts'
import type { Interval, Power, TestedPair } from '#shared/model/leaderboard.ts'
import type { Contender, TaskResult } from './results.ts'

export const SIGNIFICANCE = 0.05
const GAPS = [20, 10, 5, 2, 1]

/** Every pair of models, each compared on the tasks where both have a score, and decided by Holm's correction alone. */
export function comparePairs(contenders: Contender[]): TestedPair[] {
  const pairs = contenders.flatMap((a, index) => contenders.slice(index + 1).map((b) => testPair(a, b)))
  const tested = pairs.filter((pair) => pair.p !== null)
  const adjusted = holm(tested.map((pair) => pair.p as number))
  for (const [index, pair] of tested.entries()) pair.decided = (adjusted[index] as number) < SIGNIFICANCE
  return pairs
}

export function testPair(a: Contender, b: Contender): TestedPair {
  const { differences, passOrFail } = differencesBetween(a, b)
  const wins = differences.filter((each) => each > 1e-9).length
  const losses = differences.filter((each) => each < -1e-9).length
  const pair = { a: a.model, b: b.model, tasks: differences.length, wins, losses, decided: false }
  if (differences.length === 0) return { ...pair, test: null, difference: null, interval: null, p: null }
  const test = passOrFail ? 'mcnemar' : hasSpread(differences) ? 'paired-t' : 'sign'
  const p = test === 'paired-t' ? pairedT(differences) : exactSignP(wins, losses)
  return { ...pair, test, difference: mean(differences), interval: differenceInterval(differences), p }
}

/** On the tasks where both have a result. */
function differencesBetween(a: Contender, b: Contender): { differences: number[]; passOrFail: boolean } {
  const differences: number[] = []
  let passOrFail = true
  a.results.forEach((ours, task) => {
    const theirs = b.results.get(task)
    if (!theirs) return
    differences.push(ours.score - theirs.score)
    passOrFail &&= isSingleVerdict(ours) && isSingleVerdict(theirs)
  })
  return { differences, passOrFail }
}

/** From neighbours in the ranking, as those are the comparisons in doubt: their mean variance, and their fewest shared tasks. */
export function powerOf(ranked: Contender[], fewestTasks = 0): Power | null {
  const neighbours = ranked
    .slice(1)
    .map((b, index) => differencesBetween(ranked[index] as Contender, b).differences)
    .filter((differences) => differences.length >= fewestTasks && hasSpread(differences))
  if (neighbours.length === 0) return null
  const spread = mean(neighbours.map((differences) => variance(differences)))
  const tasks = Math.min(...neighbours.map(({ length }) => length))
  const gap = detectableGap(spread, tasks)
  const smallerGaps = GAPS.filter((each) => each < gap)
    .slice(0, 3)
    .map((each) => ({ gap: each, tasks: tasksToDetect(spread, each) }))
  return { tasks, detectableGap: gap, smallerGaps }
}

function isSingleVerdict({ score, trials }: TaskResult): boolean {
  return trials === 1 && (score === 0 || score === 100)
}

function differenceInterval(differences: number[]): Interval {
  if (hasSpread(differences)) {
    const [low, high] = tInterval(differences)
    return [Math.max(-100, low), Math.min(100, high)]
  }
  // Equal differences have no spread, which is not certainty: a share of unseen tasks may go any other way.
  const difference = mean(differences)
  const [, unseen] = wilson(0, differences.length)
  return [difference - unseen * (100 + difference), difference + unseen * (100 - difference)]
}
