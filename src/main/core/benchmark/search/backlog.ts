import type { ReadDb } from '#core/storage/database/database.ts'

// The index follows the links: every part, grade and note gets one, in order, and only once it is there to stay.

/** The last link that is wholly indexed, and how many steps of the next one are. */
export interface Reached {
  link: number
  step: number
}

export interface TextLink {
  ref: number
  kind: 'trace' | 'grade' | 'note'
  subject: number
}

export function reachedOf(db: ReadDb): Reached {
  return db.get<Reached>('SELECT link, step FROM search_progress') ?? { link: 0, step: 0 }
}

export function lastLink(db: ReadDb): number {
  return db.value<number>('SELECT coalesce(max(ref), 0) FROM links')
}

export function textLinksAfter(db: ReadDb, link: number, limit: number): TextLink[] {
  return db.all<TextLink>(
    "SELECT ref, kind, subject FROM links WHERE ref > ? AND kind IN ('trace', 'grade', 'note') ORDER BY ref LIMIT ?",
    link,
    limit,
  )
}
