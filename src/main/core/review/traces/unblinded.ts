import { requireTrace } from '#core/benchmark/traces/list.ts'
import type { Db, ReadDb } from '#core/storage/database/database.ts'
import type { TraceDetail } from '#shared/model/trace.ts'

export function wasUnblinded(db: ReadDb, traceRef: number): boolean {
  return db.get('SELECT 1 FROM unblinded WHERE trace_ref = ?', traceRef) !== undefined
}

/**
 * Records that the owner saw this trace unblinded. Call it before showing a whole trace. One from a blind pack reveals
 * nothing.
 */
export function noteUnblinded(db: Db, trace: TraceDetail): void {
  const tells =
    trace.model !== null ||
    trace.grades.some((grade) => !grade.own) ||
    trace.ledger.some((row) => row.earned !== null && row.decidedBy !== 'reviewer')
  const { ref } = requireTrace(db, trace.traceId)
  if (tells && !wasUnblinded(db, ref))
    db.write((tx) => tx.run('INSERT OR IGNORE INTO unblinded VALUES (?)', ref))
}
