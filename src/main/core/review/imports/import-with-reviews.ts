import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { importFiles } from '#core/sources/importers/import-files.ts'
import type { PlacedReviews } from '#core/sources/importers/importer.ts'
import { putBlob } from '#core/storage/database/blobs.ts'
import type { Db, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ImportReport } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { insertGrade } from '../grades/add-grade.ts'
import { addNote } from '../notes/notes.ts'

const TRACES_PER_TRANSACTION = 200

export function importWithReviews(job: Job, options: Params<'imports.run'>): Promise<ImportReport> {
  return importFiles(job, options, (reviewed) => addReviews(job.vault.db, reviewed))
}

/** Called once the traces are visible. If it is interrupted, importing the file again adds the rest. */
function addReviews(db: Db, reviewed: PlacedReviews[]): number {
  let added = 0
  for (let done = 0; done < reviewed.length; done += TRACES_PER_TRANSACTION) {
    db.write((tx) => {
      for (const reviews of reviewed.slice(done, done + TRACES_PER_TRANSACTION)) added += addTo(tx, reviews)
    })
  }
  return added
}

function addTo(tx: WriteDb, { traceId, grades, notes, images }: PlacedReviews): number {
  const { ref } = requireTrace(tx, traceId)
  // An export from before an erasure must not bring its notes' images back.
  if (erasureOf(tx, ref)) return 0
  // The entries are stored unsigned, since a file has no key. A uid gets a suffix if a withdrawn copy of the trace
  // still holds it.
  const unseen = <Entry extends { uid: string; reviewer: string; createdAt: string }>(
    table: string,
    entries: Entry[],
  ): (Entry & { identityRef: null })[] =>
    entries
      .filter(
        ({ reviewer, createdAt }) =>
          !tx.get(
            `SELECT 1 FROM ${table} WHERE trace_ref = ? AND reviewer = ? AND created_at = ?`,
            ref,
            reviewer,
            createdAt,
          ),
      )
      .map((entry) => ({
        ...entry,
        identityRef: null,
        uid: tx.get(`SELECT 1 FROM ${table} WHERE uid = ?`, entry.uid) ? `${entry.uid}-${ref}` : entry.uid,
      }))
  for (const image of images) putBlob(tx, image)
  // The trace's ledgers came with it, and already hold what these grades marked.
  const added = [
    ...unseen('grades', grades).map((grade) => insertGrade(tx, ref, grade)),
    ...unseen('notes', notes).map((note) => addNote(tx, ref, note)),
  ]
  return added.filter((each) => each !== null).length
}
