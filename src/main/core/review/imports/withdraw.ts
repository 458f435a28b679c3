import { awaitImportTurn, settleImport } from '#core/benchmark/imports/staging.ts'
import { requireStandingImport, withdraw } from '#core/benchmark/imports/withdraw.ts'
import { WORKED_ON } from '#core/benchmark/traces/reviews.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Withdrawal } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { counted } from '#shared/text/display.ts'

const LISTED = '(SELECT value FROM json_each(@refs))'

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
      return withdraw(tx, params, job, (traceRefs) => {
        const refs = JSON.stringify(traceRefs)
        if (!evenIfGraded) refuseIfReviewed(tx, refs)
        tx.run(`DELETE FROM queue_items WHERE trace_ref IN ${LISTED} OR other_ref IN ${LISTED}`, { refs })
      })
    })
  } finally {
    release()
  }
}

function refuseIfReviewed(db: ReadDb, refs: string): void {
  const graded = db.value<number>(`SELECT count(*) FROM ${LISTED} WHERE value IN ${WORKED_ON}`, { refs })
  if (graded > 0) {
    throw new HoldfastError('blocked', {
      message: `Nothing was withdrawn: reviewers have worked on ${counted(graded, 'trace')} of this import, here or in a pack.`,
      remedy: { code: 'withdraw-anyway' },
    })
  }
}
