import type { Interval, Pair } from '#shared/leaderboard.ts'
import { exactSignP, hasSpread, holm, mean, pairedT, tInterval, wilson } from './statistics.ts'

export interface TaskResult {
  score: number
  /** How many scored traces the score is the mean of. */
  trials: number
}

export interface Contender {
  model: string
  results: Map<number, TaskResult>
}

const SIGNIFICANCE = 0.05

/** Every pair of models, each compared on the tasks where both have a score. */
export function comparePairs(contenders: Contender[]): Pair[] {
  const pairs = contenders.flatMap((a, index) => contenders.slice(index + 1).map((b) => compare(a, b)))
  const tested = pairs.filter((pair) => pair.p !== null)
  const adjusted = holm(tested.map((pair) => pair.p as number))
  for (const [index, pair] of tested.entries()) pair.decided = (adjusted[index] as number) < SIGNIFICANCE
  return pairs
}

function compare(a: Contender, b: Contender): Pair {
  const differences: number[] = []
  let passOrFail = true
  for (const [task, ours] of a.results) {
    const theirs = b.results.get(task)
    if (!theirs) continue
    differences.push(ours.score - theirs.score)
    passOrFail &&= isSingleVerdict(ours) && isSingleVerdict(theirs)
  }
  const pair = { a: a.model, b: b.model, tasks: differences.length, decided: false }
  if (differences.length === 0) return { ...pair, test: null, difference: null, interval: null, p: null }
  const test = passOrFail ? 'mcnemar' : hasSpread(differences) ? 'paired-t' : 'sign'
  const [wins, losses] = [
    differences.filter((each) => each > 1e-9),
    differences.filter((each) => each < -1e-9),
  ]
  const p = test === 'paired-t' ? pairedT(differences) : exactSignP(wins.length, losses.length)
  return { ...pair, test, difference: mean(differences), interval: differenceInterval(differences), p }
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
  const [difference, [, unseen]] = [mean(differences), wilson(0, differences.length)]
  return [difference - unseen * (100 + difference), difference + unseen * (100 - difference)]
}
