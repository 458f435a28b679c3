import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { PreferenceBody } from '#shared/api/review-bodies.ts'
import type { Choice } from '#shared/model/queue.ts'
import { freshId, type ReviewEntry, timeAfter } from './reviewer.ts'

export const preferenceRecord: RecordKind = {
  kind: 'preference',
  table: 'preferences',
  select: `SELECT a.task_ref AS chain, coalesce(a.withdrawn_id, a.trace_id) AS a, coalesce(b.withdrawn_id, b.trace_id) AS b, p.uid, p.reviewer, p.identity_ref AS identity,
      p.choice, p.blind, p.created_at AS createdAt
    FROM preferences p JOIN traces a ON a.ref = p.a_ref JOIN traces b ON b.ref = p.b_ref WHERE p.ref = ?`,
  describe: (row) => `a choice between traces ${row.a} and ${row.b}`,
}

/** The refs of the traces on sides A and B. */
export type Sides = [a: number, b: number]

const EITHER_WAY = 'a_ref IN (@a, @b) AND b_ref IN (@a, @b)'

/** Appends anyone's choice. False if the vault already has its uid. */
export function addPreference(
  tx: WriteDb,
  [a, b]: Sides,
  entry: ReviewEntry<PreferenceBody, 'choice' | 'blind'>,
): boolean {
  const { uid = freshId('p'), reviewer, identityRef, choice, blind } = entry
  if (tx.get('SELECT 1 FROM preferences WHERE uid = ?', uid)) return false
  const latest = tx.value<string | null>(`SELECT max(created_at) FROM preferences WHERE ${EITHER_WAY}`, {
    a,
    b,
  })
  const ref = tx.run(
    `INSERT INTO preferences (uid, a_ref, b_ref, reviewer, identity_ref, choice, blind, created_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
    uid,
    a,
    b,
    reviewer,
    identityRef,
    choice,
    Number(blind),
    entry.createdAt ?? timeAfter(tx, latest),
  )
  record(tx, preferenceRecord, ref)
  return true
}

/** SQL for a choice with the trace `a` as side A, whichever way round the reviewer saw the pair. */
export function choiceFor(a: string): string {
  return `CASE WHEN a_ref = ${a} THEN choice WHEN choice = 'a' THEN 'b' WHEN choice = 'b' THEN 'a' ELSE choice END`
}

/** Every entry of one identity on a pair, oldest first, told for these sides. */
export function preferenceBodies(db: ReadDb, [a, b]: Sides, identityRef: number): PreferenceBody[] {
  return db
    .all<Omit<PreferenceBody, 'blind'> & { blind: number }>(
      `SELECT uid, ${choiceFor('@a')} AS choice, blind, created_at AS createdAt FROM preferences
       WHERE ${EITHER_WAY} AND identity_ref = @identityRef ORDER BY created_at, ref`,
      { a, b, identityRef },
    )
    .map((row) => ({ ...row, blind: row.blind === 1 }))
}

/** By the refs of their two traces. A choice made in sight of the names is not a fair test, and is left out. */
export function blindChoices(db: ReadDb, suite: string): { a: number; b: number; choice: Choice }[] {
  return db.all(
    `SELECT a_ref AS a, b_ref AS b, choice FROM current_preferences p CROSS JOIN traces t ON t.ref = p.a_ref
     WHERE t.suite = ? AND p.blind ORDER BY a_ref, b_ref`,
    suite,
  )
}
