import { randomBytes } from 'node:crypto'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'

/** Who wrote a grade, a note or a preference. */
export interface Reviewer {
  reviewer: string
  /** `null` for a name that nobody signed for. */
  identityRef: number | null
}

/** A body as its writer gives it: a new entry needs no uid or time. */
export type ReviewEntry<Body, Needed extends keyof Body> = Reviewer & Pick<Body, Needed> & Partial<Body>

export const OWNER_REF = '(SELECT min(ref) FROM identities WHERE seed IS NOT NULL)'

export const WHO_COLUMNS = `reviewer, identity_ref IS NOT NULL AS signed, identity_ref IS ${OWNER_REF} AS own`

export function ownerAsReviewer(db: ReadDb): Reviewer & { identityRef: number } {
  const sql = `SELECT name AS reviewer, ref AS identityRef FROM identities WHERE ref = ${OWNER_REF}`
  return db.get(sql) as Reviewer & { identityRef: number }
}

export function freshId(prefix: string, bytes = 12): string {
  return `${prefix}-${randomBytes(bytes).toString('hex')}`
}

/** The latest entry counts, so a revision must be later than what it revises even if the clock was set back. */
export function timeAfter(tx: WriteDb, earlier: string | null): string {
  return earlier === null || earlier < tx.now ? tx.now : new Date(Date.parse(earlier) + 1).toISOString()
}
