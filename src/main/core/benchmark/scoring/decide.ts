import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Mark } from '#shared/model/grade.ts'
import {
  awaitsReviewer,
  decisionOf,
  type Ledger,
  type LedgerRow,
  withoutReviewer,
} from '#shared/model/ledger.ts'
import { fold } from '../traces/fold.ts'
import { requireTrace } from '../traces/list.ts'
import { partsOf } from '../traces/parts.ts'
import { appendLedger } from './append-ledger.ts'

export function decideRow(tx: WriteDb, { traceId, check, ...mark }: Params<'traces.decide'>): void {
  changeRow(tx, traceId, check, { fits: awaitsReviewer, verb: 'decides' }, (row) =>
    reviewed(row, mark, readOwner(tx).name),
  )
}

export function overrideRow(tx: WriteDb, { traceId, check, met, reason }: Params<'traces.override'>): void {
  if (met !== null) requireReason({ check, reason })
  const fits = (row: LedgerRow): boolean => !awaitsReviewer(row)
  changeRow(tx, traceId, check, { fits, verb: 'overrides' }, (row) =>
    met === null ? withoutReviewer(row) : reviewed(row, { met, reason }, readOwner(tx).name),
  )
}

export function requireReason({ check, reason }: Pick<Mark, 'check' | 'reason'>): void {
  if (!reason?.trim()) throw new HoldfastError('bad-input', `Give a reason for overriding "${check}".`)
}

/** The row as a reviewer decides it. What a rule, a judge or an import had said stays inside it. */
export function reviewed(row: LedgerRow, { met, reason }: Omit<Mark, 'check'>, decider: string): LedgerRow {
  const bare = withoutReviewer(row)
  const { span: _span, fault: _fault, ...question } = bare
  return {
    ...question,
    earned: met ? row.weight : 0,
    decidedBy: 'reviewer',
    decider,
    evidence: reason?.trim() || (met ? 'Marked as met.' : 'Marked as not met.'),
    original: bare.decidedBy === 'reviewer' ? undefined : decisionOf(bare),
  }
}

/** The ledger that counts. An error's never does. */
export function ledgerOf(db: ReadDb, traceRef: number): Ledger | undefined {
  const { facts, scoredBy } = fold(partsOf(db, traceRef))
  return facts.status === 'error' ? undefined : scoredBy?.part.ledger
}

function changeRow(
  tx: WriteDb,
  traceId: string,
  check: string,
  { fits, verb }: { fits(row: LedgerRow): boolean; verb: string },
  change: (row: LedgerRow) => LedgerRow,
): void {
  const { ref } = requireTrace(tx, traceId)
  const ledger = ledgerOf(tx, ref)
  const open = ledger?.rows.filter(fits) ?? []
  const row = open.find((each) => each.check === check)
  if (!ledger || !row) {
    const others =
      open.length > 0 ? `These are: ${open.map((each) => each.check).join(', ')}.` : 'It has none.'
    throw new HoldfastError(
      'bad-input',
      `"${check}" is not a row of ${traceId} that a reviewer ${verb}. ${others}`,
    )
  }
  const changed = change(row)
  if (changed === row) return
  const rows = ledger.rows.map((each) => (each === row ? changed : each))
  appendLedger(tx, ref, { ...ledger, rows }, 'reviewer')
}
