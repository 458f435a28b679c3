import type { ReadDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'

/** Refuses a decision on a trace that came in a pack. Only grades go back in a pack, so the decision would be lost. */
export function refuseIfReceived(db: ReadDb, traceRef: number): void {
  if (!db.get('SELECT 1 FROM received_traces WHERE trace_ref = ?', traceRef)) return
  throw new HoldfastError(
    'blocked',
    'This trace came in a pack, and only what is part of your grade goes back. Mark it in its queue, under Review.',
  )
}

/** Whether a suite's traces, or its tasks to verify, were sent here by their custodian. */
export function cameInPack(db: ReadDb, suite: string): boolean {
  const sql = `SELECT 1 FROM received_traces r CROSS JOIN traces t ON t.ref = r.trace_ref WHERE t.suite = @suite
    UNION ALL SELECT 1 FROM commissions WHERE suite = @suite`
  return db.get(sql, { suite }) !== undefined
}
