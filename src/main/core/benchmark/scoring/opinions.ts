import { type Decision, decisionOf, type LedgerRow, withHeldPoints } from '#shared/model/ledger.ts'

/** A judge's or reviewer's decision stands for as long as the question that they were asked is the same. */
export function withOpinions(rows: LedgerRow[], earlier: LedgerRow[]): LedgerRow[] {
  // Two checks may ask the same thing, and one decision must not answer both.
  const unused = [...earlier]
  const take = (fits: (each: LedgerRow) => boolean): LedgerRow | undefined => {
    const index = unused.findIndex(fits)
    return index < 0 ? undefined : unused.splice(index, 1)[0]
  }
  const named = rows.map((row) => take((each) => each.check === row.check && asksTheSame(each, row)))
  const decided = rows.map((row, index) => {
    const opinion = named[index] ?? take((each) => asksTheSame(each, row))
    return opinion?.decider === undefined ? row : carried(opinion, row)
  })
  return withHeldPoints(decided)
}

function asksTheSame(earlier: LedgerRow, row: LedgerRow): boolean {
  const wasRule = (earlier.original ?? earlier).decidedBy === 'rule'
  return earlier.description === row.description && wasRule === (row.decidedBy === 'rule')
}

function carried(opinion: LedgerRow, row: LedgerRow): LedgerRow {
  const { check, component, weight, required } = row
  const scaled = <Decided extends Decision>(decision: Decided): Decided => ({
    ...decision,
    earned: decision.earned && weight * (decision.earned / opinion.weight),
  })
  // Where a reviewer overrode a row, its rule is evaluated again, and its judge's verdict is kept.
  const original = row.decidedBy === 'rule' ? decisionOf(row) : opinion.original && scaled(opinion.original)
  return { ...scaled(opinion), check, component, weight, required, original }
}
