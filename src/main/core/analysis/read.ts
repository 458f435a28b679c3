import { uncountedCaveats } from '#shared/caveats.ts'
import type { Leaderboard, Pair } from '#shared/leaderboard.ts'
import { revisionCaveats } from '../audit/revisions.ts'
import { uncountedTasks } from '../controls/counted.ts'
import { importCaveats } from '../importers/history.ts'
import { countPreferences, type PreferenceCount } from '../review/preferences.ts'
import { SHOWN_OUTCOME } from '../traces/list.ts'
import type { ReadDb } from '../vault/database.ts'
import { buildLeaderboard, type ScoreRow, type TaskLabels } from './leaderboard.ts'
import { readTraceFacts } from './trace-facts.ts'

/** Without the traces of tasks that don't count. */
export function readScoreRows(db: ReadDb, suite: string): (ScoreRow & { traceId: string })[] {
  const [uncounted, facts] = [uncountedTasks(db, suite), readTraceFacts(db, suite)]
  return db
    .all<ScoreRow & { ref: number; traceId: string }>(
      `SELECT ref, trace_id AS traceId, task_ref AS task, model, status, score, passed, met_failure AS metFailure,
         cost_usd AS costUsd, latency_ms AS latencyMs, run_seed AS runSeed, ${SHOWN_OUTCOME} AS outcome
       FROM visible_traces t WHERE suite = ? ORDER BY ref`,
      suite,
    )
    .filter(({ task }) => !uncounted.has(task))
    .map(({ ref, ...row }) => ({ ...row, ...facts.get(ref) }))
}

/** Of the tasks that count. */
export function readTaskLabels(db: ReadDb, suite: string): Map<number, TaskLabels> {
  const uncounted = uncountedTasks(db, suite)
  const tasks = db.all<TaskLabels & { ref: number }>(
    'SELECT ref, split, difficulty, category, domain FROM current_tasks WHERE suite = ?',
    suite,
  )
  return new Map(tasks.filter(({ ref }) => !uncounted.has(ref)).map(({ ref, ...labels }) => [ref, labels]))
}

/** What a reader must know of the suite's imports, and of the tasks that are left out. It names none. */
export function readCaveats(db: ReadDb, suite: string): string[] {
  const left = uncountedTasks(db, suite).size
  return [...importCaveats(db, suite), ...revisionCaveats(db, suite), ...uncountedCaveats(left)]
}

export function readLeaderboard(
  db: ReadDb,
  suite: string,
  rows: ScoreRow[] = readScoreRows(db, suite),
): Leaderboard {
  const leaderboard = buildLeaderboard(rows, readCaveats(db, suite), readTaskLabels(db, suite))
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
