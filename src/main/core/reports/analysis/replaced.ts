import { isFault } from '#shared/model/counting.ts'
import type { Comparison } from '#shared/model/leaderboard.ts'
import type { StoredRow } from './score-rows.ts'

export type SetAside = keyof Comparison['setAside']

/** How many attempts a candidate makes at a task. It is known where some of its tasks met no fault. */
interface Due {
  count: number
  isKnown: boolean
}

/** Where none of a task's attempts is, none is set aside. */
export function isIrregular(row: StoredRow): boolean {
  return row.earlier || row.period > 0 || isFault(row)
}

/** For one candidate: says which of its attempts at a task count as nothing, and why. `byTask` gives all of its attempts. */
export function setAsideRule(
  byTask: () => Iterable<StoredRow[]>,
): (attempts: StoredRow[]) => Map<StoredRow, SetAside> {
  let due: Due | undefined
  const dueOf = (): Due => {
    due ??= attemptsDue(byTask())
    return due
  }
  return (attempts) => {
    const aside = outdatedAmong(attempts)
    const current = attempts.filter((row) => !aside.has(row))
    if (current.some(isFault)) for (const fault of faultsMadeUpFor(current, dueOf)) aside.set(fault, 'rerun')
    return aside
  }
}

function outdatedAmong(attempts: StoredRow[]): Map<StoredRow, SetAside> {
  const outdated = new Map<StoredRow, SetAside>()
  const afterRollover = attempts.filter(({ earlier, period }) => !earlier && period > 0)
  for (const row of attempts) {
    if (row.earlier) outdated.set(row, 'earlier')
    else if (afterRollover.some((other) => isOfLaterPeriod(other, row))) outdated.set(row, 'rollover')
  }
  return outdated
}

/** An old trace that is imported after a rollover replaces nothing newer, and a new one replaces it. */
function isOfLaterPeriod(later: StoredRow, row: StoredRow): boolean {
  return later.datedPeriod > row.datedPeriod || (later.period > row.period && !isBefore(later, row))
}

function isBefore({ attemptedAt: a }: StoredRow, { attemptedAt: b }: StoredRow): boolean {
  return a !== null && b !== null && a < b
}

/** Goes by the tasks on which nothing went wrong, if there are any. */
function attemptsDue(byTask: Iterable<StoredRow[]>): Due {
  const most = { sound: 0, any: 1 }
  for (const attempts of byTask) {
    const outdated = outdatedAmong(attempts)
    const current = attempts.filter((row) => !outdated.has(row))
    const results = current.filter((row) => !isFault(row)).length
    most.any = Math.max(most.any, results)
    if (results === current.length) most.sound = Math.max(most.sound, results)
  }
  return { count: most.sound || most.any, isKnown: most.sound > 0 }
}

/**
 * A rerun repeats a seed and an epoch. Where a harness states neither, a further attempt can't be told from a rerun,
 * so a fault is made up for only by a later result, once the task has all the results that it is due.
 * Without dates, a result from another file serves, where tasks without a fault show how many are due.
 */
function faultsMadeUpFor(attempts: StoredRow[], due: () => Due): StoredRow[] {
  const isRerun = (fault: StoredRow, result: StoredRow): boolean =>
    isBefore(fault, result) ||
    (due().isKnown &&
      (fault.attemptedAt === null || result.attemptedAt === null) &&
      fault.file !== result.file)
  const resultsAmong = (rows: StoredRow[]): StoredRow[] => rows.filter((row) => !isFault(row))
  return [...Map.groupBy(attempts, ({ runSeed, epoch }) => `${runSeed} ${epoch}`).values()].flatMap(
    (same) => {
      const faults = same.filter(isFault)
      if (faults.length === 0) return []
      const results = resultsAmong(same)
      if (same.every(({ runSeed, epoch }) => runSeed === null && epoch === null))
        return resultsAmong(attempts).length < due().count
          ? []
          : faults.filter((fault) => results.some((result) => isRerun(fault, result)))
      const open = faults.filter((fault) => results.every((result) => isBefore(result, fault)))
      // A rerun that failed too leaves one result missing, not two.
      const latest = open.find((fault) => !open.some((other) => isBefore(fault, other)))
      return faults.filter((fault) => fault !== latest)
    },
  )
}
