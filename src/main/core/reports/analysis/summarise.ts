import { hasSpread } from '#core/lib/statistics/statistics.ts'
import type { Count } from '#shared/model/counting.ts'
import { countOf, isFault } from '#shared/model/counting.ts'
import { boundsOf, type TaskBounds } from './bounds.ts'
import { type Measured, meterFor } from './measure.ts'
import { automaticCount, type ScoreRow, withCount } from './results.ts'
import type { Earned } from './verdicts.ts'
export interface Summary extends Measured {
  byTask: Map<number, TaskBounds>
  totals: Totals
}

interface Totals extends Pick<Earned, 'hasTampered' | 'isGraded' | 'hasBareScore'> {
  isScripted: boolean
  isSampled: boolean
  toRerun: number
  reviewed: number
  /** For each task that has a result without reviewers and findings. */
  automaticScores: number[]
  automaticPasses: number[]
}

/** All that a leaderboard needs of one candidate's attempts, from one pass over them. */
export function summarise(model: string, attemptsByTask: Iterable<ScoreRow[]>, suiteTasks: number): Summary {
  const meter = meterFor(model, suiteTasks)
  const byTask = new Map<number, TaskBounds>()
  const totals: Totals = {
    hasTampered: false,
    isGraded: false,
    hasBareScore: false,
    isScripted: false,
    isSampled: false,
    toRerun: 0,
    reviewed: 0,
    automaticScores: [],
    automaticPasses: [],
  }
  let firstScore: number | undefined
  for (const attempts of attemptsByTask) {
    const counts = attempts.map(countOf)
    meter.add(attempts.map((attempt, index) => withCount(attempt, counts[index] as Count)))
    byTask.set((attempts[0] as ScoreRow).task, boundsOf(attempts, counts))
    const automatic = { results: 0, score: 0, passes: 0 }
    for (let index = 0; index < attempts.length; index++) {
      const attempt = attempts[index] as ScoreRow
      const count = counts[index] as Count
      totals.hasTampered ||= attempt.finding === 'confirmed'
      totals.isScripted ||= Boolean(attempt.synthetic)
      totals.isSampled ||= typeof attempt.sampledPass === 'number'
      if (needsRerun(attempt)) totals.toRerun += 1
      if (attempt.review) totals.reviewed += 1
      if (count.score) {
        firstScore ??= count.score
        totals.isGraded ||= count.score !== firstScore && hasSpread([firstScore, count.score])
        totals.hasBareScore ||= !attempt.passDefined && attempt.score !== null
      }
      const { score, passed } =
        attempt.review || attempt.finding || attempt.automatic ? automaticCount(attempt) : count
      if (score === null) continue
      automatic.results += 1
      automatic.score += score
      if (passed) automatic.passes += 100
    }
    if (automatic.results === 0) continue
    totals.automaticScores.push(automatic.score / automatic.results)
    totals.automaticPasses.push(automatic.passes / automatic.results)
  }
  return { ...meter.read(), byTask, totals }
}

/** Whether its result is missing for a fault, which another attempt would make up for. */
export function needsRerun(trace: ScoreRow): boolean {
  return isFault(trace) && ['fault', 'off-pin'].includes(countOf(trace).countedAs)
}
