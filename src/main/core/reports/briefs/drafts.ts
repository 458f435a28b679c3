import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { BLANK_DRAFT, type BriefDraft } from '#shared/api/briefs.ts'
import { openBrief } from './store.ts'

export function readDraft(db: ReadDb, suite: string): BriefDraft {
  const row = db.get<{ draft: string }>('SELECT draft FROM brief_drafts WHERE suite = ?', suite)
  return { ...BLANK_DRAFT, ...(row && JSON.parse(row.draft)) }
}

/** A correction starts from the words of the brief that it corrects. Any other brief starts from the suite's saved draft. */
export function startingDraft(db: ReadDb, suite: string, corrects: number | undefined): BriefDraft {
  const given = corrects === undefined ? {} : openBrief(db, suite, corrects, 'corrected').evidence.prose
  return { ...readDraft(db, suite), ...given }
}

export function saveDraft(tx: WriteDb, suite: string, draft: BriefDraft): void {
  tx.run('REPLACE INTO brief_drafts (suite, draft) VALUES (?, ?)', suite, JSON.stringify(draft))
}
