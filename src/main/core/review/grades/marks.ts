import { appendLedger } from '#core/benchmark/scoring/append-ledger.ts'
import { ledgerOf, reviewed } from '#core/benchmark/scoring/decide.ts'
import { canonicalJson } from '#core/lib/signing/canonical.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import { type Grade, type Mark, rowMarked } from '#shared/model/grade.ts'
import { awaitsReviewer, type LedgerRow, withoutReviewer } from '#shared/model/ledger.ts'
import { gradesOf } from './grades.ts'

type Vote = Mark & { grade: Omit<Grade, 'marks'> }

/** Refills the rows that `added`, or the grades before it, have marked. */
export function applyMarks(tx: WriteDb, traceRef: number, added: Grade): void {
  const grades = gradesOf(tx, traceRef)
  const ledger = grades.some((grade) => grade.marks.length > 0) ? ledgerOf(tx, traceRef) : undefined
  if (!ledger) return
  const votes = grades.flatMap(({ marks, ...grade }) => marks.map((mark): Vote => ({ ...mark, grade })))
  const byRow = Map.groupBy(votes, (vote) => rowMarked(vote, ledger.rows))
  const rows = ledger.rows.map((row) => {
    const current = byRow.get(row)?.filter(({ grade }) => grade.current)
    if (!current) return row
    // A mark that a revised grade merely repeats must not undo a later decision on the ledger.
    const isNew = changesMark(grades, added, (mark) => rowMarked(mark, ledger.rows) === row)
    if (!isNew && !awaitsReviewer(withoutReviewer(row))) return row
    // The owner's decision on the ledger gives way only to the owner's own mark.
    const isDirect = row.decidedBy === 'reviewer' && row.decider !== undefined && !row.fromGrades
    const yields = isNew && added.own && current.some(({ grade }) => grade.uid === added.uid)
    if (isDirect && !yields) return row
    const filled = markedRow(row, current)
    return isDirect && !filled.fromGrades ? row : filled
  })
  if (canonicalJson(rows) !== canonicalJson(ledger.rows))
    appendLedger(tx, traceRef, { ...ledger, rows }, 'reviewer')
}

/** Whether `added` is its author's latest grade, and says something else of a row than the one that it revises. */
function changesMark(grades: Grade[], added: Grade, isOnRow: (mark: Mark) => boolean): boolean {
  const [latest, revised] = grades
    .filter(
      ({ reviewer, signed, final }) =>
        reviewer === added.reviewer && signed === added.signed && final === added.final,
    )
    .reverse()
  const said = (grade?: Grade): string => {
    const mark = grade?.marks.find(isOnRow)
    return canonicalJson(mark ? [mark.met, mark.override ?? false, mark.reason ?? ''] : null)
  }
  return latest?.uid === added.uid && said(latest) !== said(revised)
}

/**
 * A function of the current grades alone, so that their order of arrival can't matter. The last final grade's mark
 * decides; without one, the reviewers do if they agree.
 */
function markedRow(row: LedgerRow, votes: Vote[]): LedgerRow {
  const bare = withoutReviewer(row)
  const final = votes.findLast((vote) => vote.grade.final)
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
  const names = [...new Set(deciding.map((vote) => vote.grade.reviewer))].sort()
  return { ...reviewed(bare, { met: first.met, reason }, names.join(', ')), fromGrades: true }
}
