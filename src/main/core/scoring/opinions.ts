import type { LedgerRow } from '#shared/ledger.ts'

/** A judge's or reviewer's decision stands for as long as the question that they were asked is the same. */
export function withOpinions(rows: LedgerRow[], earlier: LedgerRow[]): LedgerRow[] {
  // Two checks may ask the same thing, and one decision must not answer both.
  const unused = earlier.filter((each) => each.decidedBy !== 'rule' && each.decidedBy !== 'import')
  return rows.map((row) => {
    const index =
      row.decidedBy === 'rule' ? -1 : unused.findIndex((each) => each.description === row.description)
    const [opinion] = index < 0 ? [] : unused.splice(index, 1)
    if (opinion?.decider === undefined) return row
    const { check, component, weight } = row
    return {
      ...opinion,
      check,
      component,
      weight,
      earned: opinion.earned && weight * (opinion.earned / opinion.weight),
    }
  })
}
