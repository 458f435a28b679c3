import { importCaveats } from '#core/benchmark/imports/history.ts'
import { uncountedTasks } from '#core/benchmark/tasks/states.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { blindChoices } from '#core/review/grades/preferences.ts'
import { plannedTasks, runsCompleted } from '#core/sources/runs/lineage.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Selection } from '#shared/api/comparisons.ts'
import { readThresholds } from '#shared/model/controls.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { counted } from '#shared/text/display.ts'
import { allAttempts, type Compared, compare, type SuiteResults } from './comparison.ts'
import { buildLeaderboard } from './leaderboard.ts'
import { tallyPreferences } from './preferences.ts'
import type { TaskLabels } from './results.ts'
import { readTraceTable } from './score-rows.ts'

/** Of the suite's tasks but for those left out, in the order of their ids. */
export function taskLabels(
  db: ReadDb,
  suite: string,
  leftOut: Map<number, string> = uncountedTasks(db, suite),
): Map<number, TaskLabels> {
  const tasks = db.all<TaskLabels & { ref: number }>(
    'SELECT ref, split, difficulty, category, domain FROM current_tasks WHERE suite = ? ORDER BY id',
    suite,
  )
  return new Map(tasks.filter(({ ref }) => !leftOut.has(ref)).map(({ ref, ...labels }) => [ref, labels]))
}

/** It reads every trace's summary, so it belongs in a job or a wide read. */
export function readResults(
  db: ReadDb,
  suite: string,
  tasks: Map<number, TaskLabels> = taskLabels(db, suite),
): SuiteResults {
  return {
    tasks,
    table: readTraceTable(db, suite, tasks),
    addedAt: ({ ref }) => Date.parse(db.value('SELECT min(created_at) FROM parts WHERE trace_ref = ?', ref)),
    completes: runsCompleted(db, suite),
    planned: plannedTasks(db, suite),
  }
}

export function readComparison(
  db: ReadDb,
  suite: string,
  only: Selection = {},
  tasks?: Map<number, TaskLabels>,
): Compared {
  return compare(readResults(db, suite, tasks), only)
}

/** What a reader must know of the suite's imports, and of the tasks that are left out. It names none. */
export function readCaveats(
  db: ReadDb,
  suite: string,
  uncounted: Map<number, string>,
  amount = counted,
): string[] {
  return [
    ...importCaveats(db, suite),
    ...(uncounted.size > 0
      ? [`Left out of every score, as retired or leaked: ${amount(uncounted.size, 'task')}.`]
      : []),
  ]
}

export function readLeaderboard(db: ReadDb, suite: string, only: Selection = {}): Leaderboard {
  const uncounted = uncountedTasks(db, suite)
  const results = readResults(db, suite, taskLabels(db, suite, uncounted))
  const compared = compare(results, only)
  return buildLeaderboard({
    ...compared,
    suiteTasks: results.tasks.size,
    thresholds: readThresholds(requireSuite(db, suite).controls).thresholds,
    caveats: readCaveats(db, suite, uncounted),
    preferences: tallyPreferences(blindChoices(db, suite), allAttempts(compared)),
  })
}
