import type { WriteDb } from '#core/storage/database/database.ts'
import type { RecordedCall } from '#shared/model/calls.ts'
import { type Ledger, withHeldPoints } from '#shared/model/ledger.ts'
import { preparePart } from '../traces/part.ts'
import { appendParts } from '../traces/store.ts'

/** The new ledger counts from now on, and the earlier ones stay with the trace. */
export function appendLedger(
  tx: WriteDb,
  traceRef: number,
  ledger: Ledger,
  by: 'checks' | 'reviewer' | 'judge',
  calls?: RecordedCall[],
): void {
  const settled = { ...ledger, rows: withHeldPoints(ledger.rows) }
  appendParts(tx, traceRef, [preparePart({ slot: 'score', facts: {}, ledger: settled, calls })], {
    format: by,
    file: null,
    where: null,
  })
}
