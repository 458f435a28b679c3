import { importCaveats } from '#core/benchmark/imports/history.ts'
import { revisionCaveats } from '#core/benchmark/tasks/revisions.ts'
import { uncountedTasks } from '#core/benchmark/tasks/states.ts'
import { countPreferences, type PreferenceCount } from '#core/review/grades/preferences.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Leaderboard, Pair } from '#shared/model/leaderboard.ts'
import { counted } from '#shared/text/display.ts'
import { buildLeaderboard } from './leaderboard.ts'
import type { TaskLabels } from './results.ts'
import { readScoreRows } from './score-rows.ts'

/** Of the tasks that count. */
function readTaskLabels(db: ReadDb, suite: string, uncounted: Map<number, string>): Map<number, TaskLabels> {
  const tasks = db.all<TaskLabels & { ref: number }>(
    'SELECT ref, split, difficulty, category, domain FROM current_tasks WHERE suite = ?',
    suite,
  )
  return new Map(tasks.filter(({ ref }) => !uncounted.has(ref)).map(({ ref, ...labels }) => [ref, labels]))
}

/** What a reader must know of the suite's imports, and of the tasks that are left out. It names none. */
export function readCaveats(
  db: ReadDb,
  suite: string,
  uncounted: Map<number, string> = uncountedTasks(db, suite),
  amount = counted,
): string[] {
  return [
    ...importCaveats(db, suite),
    ...revisionCaveats(db, suite, amount),
    ...(uncounted.size > 0
      ? [`Left out of every score, as retired or leaked: ${amount(uncounted.size, 'task')}.`]
      : []),
    ...pendingCaveats(db, suite, uncounted, amount),
  ]
}

/** Leaving these out flatters a model, since a trace that has failed its rules waits like any other. */
function pendingCaveats(
  db: ReadDb,
  suite: string,
  uncounted: Map<number, string>,
  amount: typeof counted,
): string[] {
  const pending = db
    .all<{ task: number; best: number }>(
      `SELECT task_ref AS task, score_high AS best FROM visible_traces
       WHERE suite = ? AND score IS NULL AND score_high NOT NULL AND model NOT NULL AND status != 'error'`,
      suite,
    )
    .filter(({ task }) => !uncounted.has(task))
  const short = pending.filter(({ best }) => best < 100).length
  if (short === 0) return []
  const waiting = amount(pending.length, 'trace awaits', 'traces await')
  return [
    `${waiting} a judge or a reviewer. Of those, ${amount(short, 'has', 'have')} already lost points, so the scores and pass rates here may be too high.`,
  ]
}

export function readLeaderboard(db: ReadDb, suite: string): Leaderboard {
  const uncounted = uncountedTasks(db, suite)
  const leaderboard = buildLeaderboard(
    readScoreRows(db, suite, uncounted),
    readCaveats(db, suite, uncounted),
    readTaskLabels(db, suite, uncounted),
  )
  return { ...leaderboard, pairs: withPreferences(leaderboard.pairs, countPreferences(db, suite)) }
}

function withPreferences(pairs: Pair[], counts: PreferenceCount[]): Pair[] {
  const keyOf = ({ a, b }: Pick<PreferenceCount, 'a' | 'b'>): string => JSON.stringify([a, b].sort())
  const byPair = Map.groupBy(counts, keyOf)
  return pairs.map((pair) => {
    const own = byPair.get(keyOf(pair))
    if (!own) return pair
    const preferences = { a: 0, b: 0, equal: 0 }
    for (const each of own) {
      preferences[each.choice === 'equal' ? 'equal' : each[each.choice] === pair.a ? 'a' : 'b'] += each.count
    }
    return { ...pair, preferences }
  })
}
