import type { ReadDb, WriteDb } from '../database/database.ts'
import { type RecordKind, record } from './record.ts'

interface PendingLink {
  ref: number
  kind: string
  subject: number
}

/** Records a row now if `importRef` is 0. An import's rows wait until its whole file has been read. */
export function recordFor(tx: WriteDb, importRef: number, kind: RecordKind, ref: number): void {
  if (importRef === 0) record(tx, kind, ref)
  else tx.run('INSERT INTO pending_links (kind, subject) VALUES (?, ?)', kind.kind, ref)
}

/** Their refs have no gaps, and counting them would read them all. */
export function countPending(db: ReadDb): number {
  return db.value(
    'SELECT coalesce((SELECT max(ref) FROM pending_links) - (SELECT min(ref) FROM pending_links) + 1, 0)',
  )
}

/** Records the oldest rows that wait, which are all of these kinds. Returns how many. */
export function recordPending(tx: WriteDb, kinds: RecordKind[], limit: number): number {
  const links = tx.all<PendingLink>('SELECT * FROM pending_links ORDER BY ref LIMIT ?', limit)
  for (const { kind, subject } of links)
    record(tx, kinds.find((each) => each.kind === kind) as RecordKind, subject)
  tx.run('DELETE FROM pending_links WHERE ref <= ?', links.at(-1)?.ref ?? 0)
  return links.length
}

/** The newest rows that wait, which will now never be recorded. The caller deletes them. */
export function takeNewestPending(tx: WriteDb, limit: number): PendingLink[] {
  const links = tx.all<PendingLink>('SELECT * FROM pending_links ORDER BY ref DESC LIMIT ?', limit)
  tx.run('DELETE FROM pending_links WHERE ref >= ?', links.at(-1)?.ref ?? 0)
  return links
}
