import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { GradeDraft } from '#shared/model/grade.ts'

export function saveDraft(tx: WriteDb, traceRef: number, draft: GradeDraft | null): void {
  if (draft) tx.run('REPLACE INTO drafts (trace_ref, draft) VALUES (?, ?)', traceRef, JSON.stringify(draft))
  else tx.run('DELETE FROM drafts WHERE trace_ref = ?', traceRef)
}

export function draftOf(db: ReadDb, traceRef: number): GradeDraft | null {
  const row = db.get<{ draft: string }>('SELECT draft FROM drafts WHERE trace_ref = ?', traceRef)
  return row ? JSON.parse(row.draft) : null
}
