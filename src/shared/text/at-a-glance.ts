import type { Leaderboard, Standing } from '../model/leaderboard.ts'
import { showRank } from './comparison.ts'
import { counted, inWords, UNKNOWN } from './display.ts'
import { readout } from './readout.ts'

// For the window and the terminal, which may hold many harnesses' models at once.

const MOST_NAMED = 5

export function shortReadout(leaderboard: Leaderboard): string {
  return readout(leaderboard, {
    list: (names) => (names.length > MOST_NAMED ? counted(names.length, 'other model') : inWords(names)),
  })
}

/** A model that shares no task with any other has lost to none, which is not to be first. */
export function showComparedRank(standing: Standing, { models, pairs }: Leaderboard): string {
  const isAlone = models.every((each) => each === standing || each.score === null)
  const isCompared = pairs.some(
    ({ a, b, tasks }) => tasks > 0 && (a === standing.model || b === standing.model),
  )
  return isAlone || isCompared ? showRank(standing, models) : UNKNOWN
}
