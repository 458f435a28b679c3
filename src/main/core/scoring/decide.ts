import type { Params } from '#shared/api/index.ts'
import { awaitsReviewer, type LedgerRow } from '#shared/ledger.ts'
import { HoldfastError } from '#shared/result.ts'
import { fold } from '../traces/fold.ts'
import { requireTrace } from '../traces/list.ts'
import { partsOf } from '../traces/parts.ts'
import type { WriteDb } from '../vault/database.ts'
import { readOwner } from '../vault/owner.ts'
import { appendLedger } from './append-ledger.ts'

export function decideRow(tx: WriteDb, { traceId, check, met, reason }: Params<'traces.decide'>): void {
  const { ref } = requireTrace(tx, traceId)
  const ledger = fold(partsOf(tx, ref)).scoredBy?.part.ledger
  const open = ledger?.rows.filter(awaitsReviewer) ?? []
  const row = open.find((each) => each.check === check)
  if (!ledger || !row) {
    const others =
      open.length > 0 ? `These are: ${open.map((each) => each.check).join(', ')}.` : 'It has none.'
    throw new HoldfastError(
      'bad-input',
      `"${check}" is not a row of ${traceId} that a reviewer decides. ${others}`,
    )
  }
  const decided: LedgerRow = {
    ...row,
    earned: met ? row.weight : 0,
    decidedBy: 'reviewer',
    decider: readOwner(tx).name,
    evidence: reason.trim() || (met ? 'Marked as met.' : 'Marked as not met.'),
  }
  appendLedger(
    tx,
    ref,
    { ...ledger, rows: ledger.rows.map((each) => (each === row ? decided : each)) },
    'reviewer',
  )
}
