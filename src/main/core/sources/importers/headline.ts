import { countOf } from '#shared/model/counting.ts'
import { counted, sentences, showScore } from '#shared/text/display.ts'
import { foldRecord } from './holdfast/results-row.ts'
import type { IncomingTrace } from './importer.ts'
/** Adds up a file's traces as the leaderboard will, to hold against the figure that the file itself states. */
export interface Headline {
  count(trace: Pick<IncomingTrace, 'task' | 'parts'>): void
  /** Says both figures and why they differ, if they do. `stated` runs from 0 to 100; `reasons` are the importer's own. */
  differenceFrom(stated: number, what: string, reasons?: (string | false)[]): string | null
}

// Harnesses round their figures.
const TOLERANCE = 0.05

export function newHeadline(): Headline {
  const byTask = new Map<string, { sum: number; count: number }>()
  const apart = { errors: 0, unscored: 0, zeroed: 0 }
  return {
    count({ task, parts }) {
      const { facts, scoreRange, ...tally } = foldRecord(parts)
      const { score } = countOf({ ...tally, status: facts.status, pending: scoreRange !== null })
      if (score === null) {
        apart[facts.status === 'error' ? 'errors' : 'unscored'] += 1
        return
      }
      if (tally.score === null) apart.zeroed += 1
      const { sum, count } = byTask.get(task.id) ?? { sum: 0, count: 0 }
      byTask.set(task.id, { sum: sum + score, count: count + 1 })
    },

    differenceFrom(stated, what, reasons = []) {
      if (byTask.size === 0) return null
      const ours = byTask.values().reduce((total, { sum, count }) => total + sum / count, 0) / byTask.size
      if (Math.abs(stated - ours) < TOLERANCE) return null
      const attempts = (count: number): string => counted(count, 'attempt')
      const why = sentences(
        ...reasons,
        apart.errors > 0 &&
          `Holdfast counts ${attempts(apart.errors)} as missing, for a fault that was not the model's.`,
        apart.unscored > 0 && `Holdfast has no score for ${attempts(apart.unscored)}.`,
        apart.zeroed > 0 &&
          `Holdfast counts 0 for ${attempts(apart.zeroed)} that the model itself ended without a score.`,
        new Set(byTask.values().map(({ count }) => count)).size > 1 &&
          'Some tasks have more results than others, and Holdfast weighs each task the same.',
      )
      return `${what} is ${showScore(stated)}, and Holdfast's score is ${showScore(ours)}. ${why || 'Nothing in its attempts explains that, so the file may have been edited.'}`
    },
  }
}
