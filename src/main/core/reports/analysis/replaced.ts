import { isFault } from '#shared/model/counting.ts'
import type { Comparison } from '#shared/model/leaderboard.ts'
import type { StoredRow } from './score-rows.ts'

export type SetAside = keyof Comparison['setAside']

/** Which of one candidate's traces count as nothing, and why. `byTask` holds its traces of each task. */
export function setAsideAmong(byTask: StoredRow[][]): Map<StoredRow, SetAside> {
  const aside = new Map<StoredRow, SetAside>()
  const without = (rows: StoredRow[], why: SetAside, isOut: (row: StoredRow) => boolean): StoredRow[] =>
    rows.filter((row) => !(isOut(row) && aside.set(row, why)))

  const tasks = byTask.map((all) => {
    const current = without(all, 'earlier', ({ earlier }) => earlier)
    const afterRollover = current.filter(({ period }) => period > 0)
    return without(current, 'rollover', (row) => afterRollover.some((other) => isOfLaterPeriod(other, row)))
  })
  const sound = tasks.filter((attempts) => attempts.length > 0 && !attempts.some(isFault))
  const isDueKnown = sound.length > 0
  const due = attemptsDue(isDueKnown ? sound : tasks)
  for (const attempts of tasks.filter((each) => each.some(isFault)))
    for (const fault of faultsMadeUpFor(attempts, due, isDueKnown)) aside.set(fault, 'rerun')
  return aside
}

/** An old trace that is imported after a rollover replaces nothing newer, and a new one replaces it. */
function isOfLaterPeriod(later: StoredRow, row: StoredRow): boolean {
  return later.datedPeriod > row.datedPeriod || (later.period > row.period && !isBefore(later, row))
}

function isBefore({ attemptedAt: a }: StoredRow, { attemptedAt: b }: StoredRow): boolean {
  return a !== null && b !== null && a < b
}

/** How many attempts the candidate makes at a task, going by the tasks on which nothing went wrong. */
function attemptsDue(tasks: StoredRow[][]): number {
  return tasks.reduce((most, attempts) => Math.max(most, attempts.filter((each) => !isFault(each)).length), 1)
}

/**
 * A rerun repeats a seed and an epoch. Where a harness states neither, a further attempt can't be told from a rerun,
 * so a fault is made up for only by a later result, once the task has all the results that it is due.
 * Without dates, a result from another file serves, where tasks without a fault show how many are due.
 */
function faultsMadeUpFor(attempts: StoredRow[], due: number, isDueKnown: boolean): StoredRow[] {
  const isRerun = (fault: StoredRow, result: StoredRow): boolean =>
    isBefore(fault, result) ||
    (isDueKnown && !(fault.attemptedAt && result.attemptedAt) && fault.file !== result.file)
  const resultsAmong = (rows: StoredRow[]): StoredRow[] => rows.filter((row) => !isFault(row))
  return [...Map.groupBy(attempts, ({ runSeed, epoch }) => `${runSeed} ${epoch}`).values()].flatMap(
    (same) => {
      const faults = same.filter(isFault)
      const results = resultsAmong(same)
      if (same.every(({ runSeed, epoch }) => runSeed === null && epoch === null))
        return resultsAmong(attempts).length < due
          ? []
          : faults.filter((fault) => results.some((result) => isRerun(fault, result)))
      const open = faults.filter((fault) => results.every((result) => isBefore(result, fault)))
      // A rerun that failed too leaves one result missing, not two.
      const latest = open.find((fault) => !open.some((other) => isBefore(fault, other)))
      return faults.filter((fault) => fault !== latest)
    },
  )
}
