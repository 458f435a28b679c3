import { ERASED } from '#core/benchmark/erasure/remnants.ts'
import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import { assertBlobIntact } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { NoteBody } from '#shared/api/review-bodies.ts'
import type { Note, NoteImage } from '#shared/model/note.ts'
import { freshId, type ReviewEntry, timeAfter, WHO_COLUMNS } from '../grades/reviewer.ts'

export const noteRecord: RecordKind = {
  kind: 'note',
  table: 'notes',
  select: `SELECT t.task_ref AS chain, coalesce(t.withdrawn_id, t.trace_id) AS traceId, n.uid, n.id, n.reviewer, n.identity_ref AS identity,
      n.anchor, n.text, n.for_buyer AS forBuyer, n.images, n.withdrawn, n.created_at AS createdAt
    FROM notes n JOIN traces t ON t.ref = n.trace_ref WHERE n.ref = ?`,
  describe: (row) => `a note on trace ${row.traceId}`,
  audit(db, _, row) {
    for (const { blob } of JSON.parse(String(row.images)) as NoteImage[]) assertBlobIntact(db, blob)
  },
}

/**
 * Appends anyone's note, or a revision or removal of the note `id`. Its images must already be blobs.
 * Returns the note's id, or `null` if the vault already has this uid.
 */
export function addNote(tx: WriteDb, traceRef: number, given: ReviewEntry<NoteBody, 'text'>): string | null {
  // A note that comes back from a reviewer may quote a trace that has since been erased.
  const entry: typeof given = erasureOf(tx, traceRef)
    ? { ...given, text: ERASED, anchor: undefined, images: [], forBuyer: false }
    : given
  const { uid = freshId('n'), id = freshId('n', 6), anchor = { kind: 'trace' }, images = [] } = entry
  if (tx.get('SELECT 1 FROM notes WHERE uid = ?', uid)) return null
  const latest = tx.value<string | null>('SELECT max(created_at) FROM notes WHERE trace_ref = ?', traceRef)
  const ref = tx.run(
    `INSERT INTO notes (uid, id, trace_ref, reviewer, identity_ref, anchor, text, for_buyer, images, withdrawn, created_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    uid,
    id,
    traceRef,
    entry.reviewer,
    entry.identityRef,
    JSON.stringify(anchor),
    entry.text,
    Number(!!entry.forBuyer),
    JSON.stringify(images),
    entry.withdrawn ? 1 : null,
    entry.createdAt ?? timeAfter(tx, latest),
  )
  record(tx, noteRecord, ref)
  return id
}

const COLUMNS = 'id, anchor, text, for_buyer AS forBuyer, images, created_at AS createdAt'

interface Row extends Pick<Note, 'id' | 'text' | 'createdAt'> {
  anchor: string
  forBuyer: number
  images: string
}

function parsed(row: Row): Pick<Note, 'anchor' | 'forBuyer' | 'images'> {
  return { anchor: JSON.parse(row.anchor), forBuyer: row.forBuyer === 1, images: JSON.parse(row.images) }
}

/** The notes that stand, oldest first. */
export function notesOf(db: ReadDb, traceRef: number): Note[] {
  return db
    .all<Row & { reviewer: string; signed: number; own: number }>(
      `SELECT ${COLUMNS}, ${WHO_COLUMNS} FROM current_notes WHERE trace_ref = ? ORDER BY created_at, id`,
      traceRef,
    )
    .map((row) => ({ ...row, ...parsed(row), signed: row.signed === 1, own: row.own === 1 }))
}

/** Every entry of one identity on a trace, oldest first, as another vault would store it. */
export function noteBodies(db: ReadDb, traceRef: number, identityRef: number): NoteBody[] {
  return db
    .all<Row & { uid: string; withdrawn: number | null }>(
      `SELECT uid, ${COLUMNS}, withdrawn FROM notes WHERE trace_ref = ? AND identity_ref = ? ORDER BY created_at, ref`,
      traceRef,
      identityRef,
    )
    .map((row) => ({ ...row, ...parsed(row), withdrawn: row.withdrawn === 1 }))
}

/** Every entry of every reviewer on a trace, oldest first. */
export function noteHistory(db: ReadDb, traceRef: number): (NoteBody & { reviewer: string })[] {
  return db
    .all<Row & { uid: string; reviewer: string; withdrawn: number | null }>(
      `SELECT uid, reviewer, ${COLUMNS}, withdrawn FROM notes WHERE trace_ref = ? ORDER BY created_at, ref`,
      traceRef,
    )
    .map((row) => ({ ...row, ...parsed(row), withdrawn: row.withdrawn === 1 }))
}
