import { ledgerOf } from '#core/benchmark/scoring/decide.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { contestedChecks } from '#shared/model/agreement.ts'
import { type Mark, rowMarked } from '#shared/model/grade.ts'
import { gradesOf } from './grades.ts'

/** Under the names that their rows have now. A mark whose row is gone is left out. */
export function onCurrentRows(db: ReadDb, traceRef: number, marks: Mark[]): Mark[] {
  const rows = marks.length > 0 ? (ledgerOf(db, traceRef)?.rows ?? []) : []
  return marks.flatMap((mark) => {
    const row = rowMarked(mark, rows)
    return row ? { ...mark, check: row.check } : []
  })
}

/** Whether reviewers marked a row differently that no final grade has marked. */
export function awaitsFinalMark(db: ReadDb, traceRef: number): boolean {
  const grades = gradesOf(db, traceRef).filter((grade) => grade.current)
  const marksOf = (final: boolean): Mark[] =>
    onCurrentRows(
      db,
      traceRef,
      grades.flatMap((grade) => (grade.final === final ? grade.marks : [])),
    )
  return contestedChecks(marksOf(false)).some((check) => !marksOf(true).some((mark) => mark.check === check))
}
