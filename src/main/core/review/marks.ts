import type { Grade } from '#shared/grade.ts'
import { awaitsReviewer, type LedgerRow, withoutReviewer } from '#shared/ledger.ts'
import { appendLedger } from '../scoring/append-ledger.ts'
import { ledgerOf, reviewed } from '../scoring/decide.ts'
import { canonicalJson } from '../signing/canonical.ts'
import type { WriteDb } from '../vault/database.ts'
import { gradesOf } from './grades.ts'

/** Refills the rows that `added`, or the grades before it, have marked. */
export function applyMarks(tx: WriteDb, traceRef: number, added: Grade): void {
  const grades = gradesOf(tx, traceRef)
  const touched = new Set(grades.flatMap((grade) => grade.marks.map((mark) => mark.check)))
  const ledger = touched.size > 0 ? ledgerOf(tx, traceRef) : undefined
  if (!ledger) return
  const current = grades.filter((grade) => grade.current)
  const rows = ledger.rows.map((row) => {
    // What the owner decided on the ledger itself yields only to a mark of their own.
    const isDirect = row.decidedBy === 'reviewer' && row.decider !== undefined && !row.fromGrades
    const yields = added.own && added.current && added.marks.some((mark) => mark.check === row.check)
    if (!touched.has(row.check) || (isDirect && !yields)) return row
    const filled = markedRow(row, current)
    return isDirect && !filled.fromGrades ? row : filled
  })
  if (canonicalJson(rows) !== canonicalJson(ledger.rows))
    appendLedger(tx, traceRef, { ...ledger, rows }, 'reviewer')
}

/**
 * A function of the current grades alone, so that their order of arrival can't matter. The last final grade's mark
 * decides; without one, the reviewers do if they agree.
 */
export function markedRow(row: LedgerRow, current: Grade[]): LedgerRow {
  const bare = withoutReviewer(row)
  const votes = current.flatMap(({ marks, reviewer, final }) => {
    const mark = marks.find((each) => each.check === row.check)
    return mark ? [{ ...mark, reviewer, final }] : []
  })
  const final = votes.findLast((vote) => vote.final)
  const counted = final ? [final] : votes
  const deciding = counted.filter((vote) => vote.override || awaitsReviewer(bare))
  const [first] = deciding
  if (!first) return bare
  if (counted.some((vote) => vote.met !== first.met)) {
    return bare.decidedBy === 'reviewer'
      ? { ...bare, evidence: 'Reviewers disagree. It awaits a final grade.' }
      : bare
  }
  const reason = deciding.find((vote) => vote.reason?.trim())?.reason
  const names = [...new Set(deciding.map((vote) => vote.reviewer))].sort()
  return { ...reviewed(bare, { met: first.met, reason }, names.join(', ')), fromGrades: true }
}
