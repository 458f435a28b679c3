import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { GradeDraft } from '#shared/model/grade.ts'

export function saveDraft(tx: WriteDb, traceRef: number, draft: GradeDraft | null, final = false): void {
  if (draft)
    tx.run(
      'REPLACE INTO drafts (trace_ref, draft, final) VALUES (?, ?, ?)',
      traceRef,
      JSON.stringify(draft),
      Number(final),
    )
  else tx.run('DELETE FROM drafts WHERE trace_ref = ? AND final = ?', traceRef, Number(final))
}

export function draftOf(db: ReadDb, traceRef: number, final = false): GradeDraft | null {
  const row = db.get<{ draft: string }>(
    'SELECT draft FROM drafts WHERE trace_ref = ? AND final = ?',
    traceRef,
    Number(final),
  )
  return row ? JSON.parse(row.draft) : null
}
