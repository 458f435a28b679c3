import type { Leaderboard, Pair } from '#shared/leaderboard.ts'
import { importCaveats } from '../importers/history.ts'
import { countPreferences, type PreferenceCount } from '../review/preferences.ts'
import type { ReadDb } from '../vault/database.ts'
import { buildLeaderboard, type ScoreRow } from './leaderboard.ts'

export function readScoreRows(db: ReadDb, suite: string): (ScoreRow & { traceId: string })[] {
  return db.all(
    `SELECT trace_id AS traceId, task_ref AS task, model, status, score, passed, met_failure AS metFailure,
       cost_usd AS costUsd, latency_ms AS latencyMs
     FROM visible_traces WHERE suite = ? ORDER BY ref`,
    suite,
  )
}

export function readLeaderboard(
  db: ReadDb,
  suite: string,
  rows: ScoreRow[] = readScoreRows(db, suite),
): Leaderboard {
  const leaderboard = buildLeaderboard(rows, importCaveats(db, suite))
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
