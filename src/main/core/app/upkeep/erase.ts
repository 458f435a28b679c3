import { eraseParts, everyPart, recordErasure } from '#core/benchmark/erasure/erase-parts.ts'
import { erasePrompt } from '#core/benchmark/erasure/erase-prompt.ts'
import { dropSearchPassages, scrubFile } from '#core/benchmark/erasure/scrub.ts'
import { dropUnusedBlobs, hashesIn, strikeUsedByParts } from '#core/benchmark/erasure/unused-blobs.ts'
import { awaitImportTurn, settleImport } from '#core/benchmark/imports/staging.ts'
import { catchUp } from '#core/benchmark/search/catch-up.ts'
import { eraseFindings } from '#core/benchmark/traces/findings.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { blobsIn } from '#core/benchmark/traces/part.ts'
import { eraseScans } from '#core/benchmark/traces/scans.ts'
import { eraseReviews } from '#core/review/traces/erase-reviews.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import type { Erased } from '#shared/api/upkeep.ts'

export async function eraseTraces(job: Job, { traceIds, reason }: Params<'traces.erase'>): Promise<Erased> {
  const { db } = job.vault
  const refs = [...new Set(traceIds.flatMap((id) => refsOf(db, id)))]
  const release = await awaitImportTurn(job.vault, job)
  try {
    await settleImport(db)
    // Index first. Otherwise an indexer that has already read these traces would store their words after the erasure.
    await catchUp(job, { inBackground: false })
    const blobsOfAll = (at: ReadDb): string[] => refs.flatMap((ref) => blobsOf(at, ref))
    const before = new Set(blobsOfAll(db))
    const unused = new Set(before)
    const scanned = db.snapshot((at) => strikeUsedByParts(at, unused, { exceptTraces: refs, reporter: job }))
    job.progress({ label: 'Erasing', done: 0, total: 0 })
    db.write((tx) => {
      const arrived = blobsOfAll(tx).filter((hash) => !before.has(hash))
      for (const ref of refs)
        recordErasure(tx, ref, reason, [
          ...erasePrompt(tx, ref, refs),
          ...eraseParts(tx, ref),
          ...eraseReviews(tx, ref),
        ])
      for (const ref of refs) {
        eraseFindings(tx, ref)
        eraseScans(tx, ref)
      }
      dropSearchPassages(tx, refs)
      dropUnusedBlobs(tx, unused, scanned)
      dropUnusedBlobs(tx, arrived)
    })
    job.report({ label: 'Rewriting the vault', done: 0, total: 0 })
    return { erased: refs.length, ...scrubFile(job.vault), ...copiesOf(db, refs) }
  } finally {
    release()
  }
}

/** Also the withdrawn copies of the trace with this id, because a withdrawal keeps their content. */
function refsOf(db: ReadDb, id: string): number[] {
  const refs = db.all<{ ref: number }>(
    `SELECT ref FROM visible_traces WHERE trace_id = @id
     UNION SELECT ref FROM traces WHERE suite = '' AND withdrawn_id = @id`,
    { id },
  )
  return (refs.length > 0 ? refs : [requireTrace(db, id)]).map(({ ref }) => ref)
}

function blobsOf(db: ReadDb, trace: number): string[] {
  const attached = db.all<{ text: string }>(
    `SELECT images AS text FROM notes WHERE trace_ref = @trace
     UNION ALL SELECT draft FROM drafts WHERE trace_ref = @trace`,
    { trace },
  )
  return [
    ...everyPart(db, trace).flatMap(({ part }) => blobsIn(part)),
    ...attached.flatMap(({ text }) => hashesIn(text)),
  ]
}

/** The reviewers who were sent these traces, and the files that they were imported from. */
function copiesOf(db: ReadDb, refs: number[]): Pick<Erased, 'sentTo' | 'sourceFiles'> {
  const texts = (sql: string): string[] =>
    db
      .all<{ text: string }>(
        `${sql} AND trace_ref IN (SELECT value FROM json_each(?)) ORDER BY 1`,
        JSON.stringify(refs),
      )
      .map((row) => row.text)
  return {
    sentTo: texts('SELECT DISTINCT name AS text FROM sent_traces, identities i WHERE i.ref = identity_ref'),
    sourceFiles: texts("SELECT DISTINCT origin ->> 'file' AS text FROM parts WHERE text IS NOT NULL"),
  }
}
