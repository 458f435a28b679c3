import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { BLANK_DRAFT, type BriefDraft } from '#shared/api/briefs.ts'
import { openBrief } from './store.ts'

export function readDraft(db: ReadDb, suite: string): BriefDraft {
  const row = db.get<{ draft: string }>('SELECT draft FROM brief_drafts WHERE suite = ?', suite)
  return { ...BLANK_DRAFT, ...(row && JSON.parse(row.draft)) }
}

/** A correction starts from the words of the brief that it corrects. Any other brief starts from the suite's saved draft. */
export function startingDraft(db: ReadDb, suite: string, corrects: number | undefined): BriefDraft {
  const saved = readDraft(db, suite)
  if (corrects === undefined) return saved
  const { evidence, key } = openBrief(db, suite, corrects, 'corrected')
  const traceIds = new Map(key.traces.map(({ digest, traceId }) => [digest, traceId]))
  return {
    ...saved,
    ...evidence.prose,
    names: Object.fromEntries(
      evidence.candidates.flatMap(({ model, shownAs }) => (shownAs ? [[model, shownAs]] : [])),
    ),
    volume: evidence.volume ?? null,
    examples: evidence.examples.flatMap(({ digest }) => traceIds.get(digest) ?? []),
  }
}

export function saveDraft(tx: WriteDb, suite: string, draft: BriefDraft): void {
  tx.run('REPLACE INTO brief_drafts (suite, draft) VALUES (?, ?)', suite, JSON.stringify(draft))
}
