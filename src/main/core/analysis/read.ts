import type { Leaderboard } from '#shared/leaderboard.ts'
import { importCaveats } from '../importers/history.ts'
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
  return buildLeaderboard(rows, importCaveats(db, suite))
}
