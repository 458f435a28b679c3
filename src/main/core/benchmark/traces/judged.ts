import { type Ledger, type LedgerRow, type Tally, tally, withoutReviewer } from '#shared/model/ledger.ts'

/** A trace's result as its judge left it, before any reviewer's mark. */
export interface Judged {
  judgedScore: number | null
  judgedPass: number | null
}
/** `undefined` where no judge decided a row. */
export function byJudge(ledger: Ledger): Judged | undefined {
  if (!ledger.rows.some(isJudged)) return undefined
  const { score, passed } = withJudgedRows(ledger, withoutReviewer)
  return { judgedScore: score, judgedPass: passed === null ? null : Number(passed) }
}

function isJudged(row: LedgerRow): boolean {
  return withoutReviewer(row).decidedBy === 'judge' && withoutReviewer(row).earned !== null
}

export function withJudgedRows(ledger: Ledger, decide: (row: LedgerRow) => LedgerRow): Tally {
  return tally({ ...ledger, rows: ledger.rows.map((row) => (isJudged(row) ? decide(row) : row)) })
}
