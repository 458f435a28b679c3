import { awaitImportTurn, settleImport } from '#core/benchmark/imports/staging.ts'
import { requireStandingImport, TRACES_OF_IMPORT, withdraw } from '#core/benchmark/imports/withdraw.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Withdrawal } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { counted } from '#shared/text/display.ts'
/** Withdraws an import in one step, unless that would hide reviewers' work. Its traces leave every queue. */
export async function withdrawWithQueueItems(
  job: Job,
  params: Params<'imports.withdraw'>,
): Promise<Withdrawal> {
  const { db } = job.vault
  const { suite, import: batch, evenIfGraded } = params
  const release = await awaitImportTurn(job.vault, job)
  try {
    await settleImport(db)
    return db.write((tx) => {
      requireStandingImport(tx, suite, batch)
      if (!evenIfGraded) refuseIfReviewed(tx, batch)
      tx.run(
        `DELETE FROM queue_items WHERE trace_ref IN ${TRACES_OF_IMPORT} OR other_ref IN ${TRACES_OF_IMPORT}`,
        { batch },
      )
      return withdraw(tx, params, job)
    })
  } finally {
    release()
  }
}

function refuseIfReviewed(db: ReadDb, batch: number): void {
  const graded = db.value<number>(
    `SELECT count(*) FROM (SELECT trace_ref FROM current_grades UNION SELECT trace_ref FROM current_notes UNION SELECT trace_ref FROM drafts
       UNION SELECT trace_ref FROM sent_traces UNION SELECT a_ref FROM current_preferences UNION SELECT b_ref FROM current_preferences) WHERE trace_ref IN ${TRACES_OF_IMPORT}`,
    { batch },
  )
  if (graded > 0) {
    throw new HoldfastError('blocked', {
      message: `Nothing was withdrawn: reviewers have worked on ${counted(graded, 'trace')} of this import, here or in a pack.`,
      remedy: { code: 'withdraw-anyway' },
    })
  }
}
