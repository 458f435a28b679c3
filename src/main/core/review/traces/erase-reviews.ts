import type { Remains } from '#core/benchmark/erasure/erase-parts.ts'
import { ERASED } from '#core/benchmark/erasure/remnants.ts'
import { digestRemains } from '#core/benchmark/traces/erasures.ts'
import { forgetSalts, type RecordedRow } from '#core/storage/chain/record.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { GradeDetail } from '#shared/model/grade.ts'
import { gradeRecord } from '../grades/grades.ts'
import { noteRecord } from '../notes/notes.ts'

/** Any note may quote the trace, so all of their text goes. */
export function* eraseReviews(tx: WriteDb, trace: number): Remains {
  tx.run('DELETE FROM drafts WHERE trace_ref = ?', trace)
  tx.run('DELETE FROM queue_items WHERE ? IN (trace_ref, other_ref)', trace)
  const sql = 'SELECT ref, detail FROM grades WHERE trace_ref = ?'
  for (const { ref, detail } of tx.all<{ ref: number; detail: string | null }>(sql, trace)) {
    tx.run(
      'UPDATE grades SET note = iif(note IS NULL, NULL, ?), for_buyer = 0, detail = ? WHERE ref = ?',
      ERASED,
      detail && remnantOfDetail(detail),
      ref,
    )
  }
  tx.run(
    "UPDATE notes SET text = ?, anchor = ?, images = '[]', for_buyer = 0 WHERE trace_ref = ?",
    ERASED,
    JSON.stringify({ kind: 'trace' }),
    trace,
  )
  for (const { kind, table, select } of [gradeRecord, noteRecord]) {
    const refs = tx
      .all<{ ref: number }>(`SELECT ref FROM ${table} WHERE trace_ref = ?`, trace)
      .map(({ ref }) => ref)
    forgetSalts(tx, tx.value('SELECT task_ref FROM traces WHERE ref = ?', trace), kind, refs)
    for (const ref of refs)
      yield [`${table} ${ref}`, digestRemains(tx.get<RecordedRow>(select, ref) as RecordedRow)]
  }
}

/** A grade's `detail` column. The expected evidence and the marks' questions are the task's words, and stay. */
function remnantOfDetail(detail: string): string {
  const { failureReason, marks, evidenceSeen }: Partial<GradeDetail> = JSON.parse(detail)
  return JSON.stringify({
    failureReason,
    marks: marks?.map((mark) => ({ ...mark, reason: mark.reason && ERASED })),
    evidenceSeen,
  })
}
