import { setTimeout as pause } from 'node:timers/promises'
import { decompress } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Part } from '../traces/part.ts'
import { lastLink, type Reached, reachedOf, type TextLink, textLinksAfter } from './backlog.ts'
import {
  gradeTexts,
  type IndexedGrade,
  type IndexedText,
  partText,
  stepTexts,
  TRACE_BITS,
} from './passages.ts'
import { indexForm } from './trigrams.ts'

// Small batches keep each transaction short, so that a grade never waits long behind one.
const BATCH_CHARACTERS = 400_000
const BATCH_ROWS = 1000
const LEAST_PAUSE_MS = 3

interface Entry extends IndexedText {
  traceRef: number
  text: string
}

interface Batch {
  entries: Entry[]
  to: Reached
}

/** Indexes all that the vault held when it began. In the background it leaves the database free half the time. */
export async function catchUp(job: Job, { inBackground }: { inBackground: boolean }): Promise<null> {
  const { db } = job.vault
  const first = reachedOf(db).link
  const last = lastLink(db)
  for (let from = reachedOf(db); from.link < last; from = reachedOf(db)) {
    job.progress({ label: 'Indexing what is new', done: from.link - first, total: last - first })
    const batch = nextBatch(db, from)
    if (!batch) break
    const started = performance.now()
    db.write((tx) => store(tx, from, batch))
    await pause(inBackground ? performance.now() - started : LEAST_PAUSE_MS)
  }
  return null
}

function nextBatch(db: ReadDb, from: Reached): Batch | null {
  const batch: Batch = { entries: [], to: from }
  let characters = 0
  const links = textLinksAfter(db, from.link, BATCH_ROWS)
  for (const link of links) {
    for (const entry of entriesOf(db, link, batch.to.step)) {
      if (entry.kind === 'steps' && (characters > BATCH_CHARACTERS || batch.entries.length >= BATCH_ROWS))
        return { ...batch, to: { link: batch.to.link, step: entry.step } }
      if (entry.text) batch.entries.push({ ...entry, text: indexForm(entry.text) })
      characters += entry.text.length
    }
    batch.to = { link: link.ref, step: 0 }
    if (characters > BATCH_CHARACTERS) break
  }
  return links.length > 0 ? batch : null
}

/** A row that is gone gives nothing; it is for `check` to report. */
function* entriesOf(db: ReadDb, { kind, subject }: TextLink, fromStep: number): Generator<Entry> {
  if (kind !== 'trace') {
    const columns = kind === 'note' ? 'text AS note, NULL AS detail FROM notes' : 'note, detail FROM grades'
    const row = db.get<IndexedGrade & { traceRef: number }>(
      `SELECT trace_ref AS traceRef, ${columns} WHERE ref = ?`,
      subject,
    )
    if (row) yield { kind, subject, step: 0, traceRef: row.traceRef, text: gradeTexts(row).join('\n') }
    return
  }
  const sql = 'SELECT trace_ref AS traceRef, content FROM parts WHERE ref = ?'
  const row = db.get<{ traceRef: number; content: Buffer }>(sql, subject)
  if (!row) return
  const { traceRef } = row
  const part: Part = JSON.parse(decompress(row.content).toString())
  const steps = db.iterate<{ step: number; body: Buffer }>(
    'SELECT position AS step, body FROM steps WHERE part_ref = ? AND position >= ? ORDER BY position',
    subject,
    fromStep,
  )
  for (const { step, body } of steps)
    yield { kind: 'steps', subject, step, traceRef, text: stepTexts(body).join('\n') }
  for (const piece of ['output', 'patch', 'imported'] as const)
    yield { kind: piece, subject, step: 0, traceRef, text: partText(db, part, piece) }
}

function store(tx: WriteDb, from: Reached, { entries, to }: Batch): void {
  const now = reachedOf(tx)
  // Another search, or another process, has indexed this batch meanwhile.
  if (now.link !== from.link || now.step !== from.step) return
  const refs = entries.map(({ traceRef, kind, subject, step }) =>
    tx.run(
      `INSERT INTO search_passages (ref, kind, subject, step)
       SELECT coalesce(max(ref) + 1, @traceRef << ${TRACE_BITS}), @kind, @subject, @step FROM search_passages
       WHERE ref >= @traceRef << ${TRACE_BITS} AND ref < (@traceRef + 1) << ${TRACE_BITS}`,
      { traceRef, kind, subject, step },
    ),
  )
  // In order and with nothing between them, or FTS5 writes a segment for each.
  for (const [at, ref] of [...refs.entries()].sort(([, a], [, b]) => a - b))
    tx.run(
      'INSERT INTO search_index (rowid, text) VALUES (CAST(? AS INTEGER), ?)',
      ref,
      (entries[at] as Entry).text,
    )
  tx.run('INSERT OR REPLACE INTO search_progress (rowid, link, step) VALUES (1, ?, ?)', to.link, to.step)
}
