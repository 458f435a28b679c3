import { BLANK_DRAFT, type BriefDraft } from '#shared/api/briefs.ts'
import type { ReadDb, WriteDb } from '../vault/database.ts'

export function readDraft(db: ReadDb, suite: string): BriefDraft {
  const row = db.get<{ draft: string }>('SELECT draft FROM brief_drafts WHERE suite = ?', suite)
  return { ...BLANK_DRAFT, ...(row && JSON.parse(row.draft)) }
}

export function saveDraft(tx: WriteDb, suite: string, draft: BriefDraft): void {
  tx.run('REPLACE INTO brief_drafts (suite, draft) VALUES (?, ?)', suite, JSON.stringify(draft))
}
