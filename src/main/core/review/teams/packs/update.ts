import { appendLedger } from '#core/benchmark/scoring/append-ledger.ts'
import { ledgerOf, reviewed } from '#core/benchmark/scoring/decide.ts'
import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import type { PreparedPart } from '#core/benchmark/traces/part.ts'
import { type PartOrigin, partsOf } from '#core/benchmark/traces/parts.ts'
import { appendParts } from '#core/benchmark/traces/store.ts'
import type { WriteDb } from '#core/storage/database/database.ts'

/** Takes a trace's newer form, as after a rescoring. Says whether it changed. */
export function updateTrace(
  tx: WriteDb,
  traceRef: number,
  part: PreparedPart,
  origin: PartOrigin,
  madeAt: string,
): boolean {
  const isOlder = tx.get(
    'SELECT 1 FROM received_revisions WHERE trace_ref = ? AND made_at > ?',
    traceRef,
    madeAt,
  )
  if (isOlder || erasureOf(tx, traceRef)) return false
  const parts = partsOf(tx, traceRef)
  if (parts.findLast(({ slot }) => slot === 'attempt')?.digest === part.digest) return false
  const marked = new Map(ledgerOf(tx, traceRef)?.rows.map((row) => [row.check, row]))
  appendParts(tx, traceRef, [part], origin)
  noteRevision(tx, traceRef, madeAt)
  const { ledger } = part.part
  // The reviewer's own marks made a ledger that outranks the pack's.
  if (ledger && parts.some(({ slot }) => slot === 'score')) {
    const rows = ledger.rows.map((row) => {
      const { decidedBy, earned = null, evidence, decider, fromGrades } = marked.get(row.check) ?? {}
      return decidedBy === 'reviewer' && earned !== null && decider
        ? { ...reviewed(row, { met: earned > 0, reason: evidence }, decider), fromGrades }
        : row
    })
    appendLedger(tx, traceRef, { ...ledger, rows }, 'reviewer')
  }
  return true
}

export function noteRevision(tx: WriteDb, traceRef: number, madeAt: string): void {
  tx.run(
    'INSERT INTO received_revisions VALUES (?, ?) ON CONFLICT DO UPDATE SET made_at = max(made_at, excluded.made_at)',
    traceRef,
    madeAt,
  )
}
