import { nextImportRef } from '#core/benchmark/imports/history.ts'
import { awaitImportTurn, settleImport } from '#core/benchmark/imports/staging.ts'
import { ensureSuite } from '#core/benchmark/tasks/suites.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ImportReport } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { findFiles, mayBeTrace } from './find-files.ts'
import { importFile } from './import-file.ts'
import type { PlacedReviews } from './importer.ts'
import { type OpenFile, walkFiles } from './walk-files.ts'

/** `addReviews` stores the grades and notes that came with a file's traces, and counts those that were new. */
export async function importFiles(
  job: Job,
  options: Params<'imports.run'>,
  addReviews: (reviewed: PlacedReviews[]) => number,
): Promise<ImportReport> {
  const { db } = job.vault
  const { files, skipped, rejected } = findFiles(job, options)
  const report: ImportReport = {
    import: null,
    imported: 0,
    joined: 0,
    duplicates: 0,
    reviews: 0,
    rejected,
    warnings: [],
    skipped,
    cancelled: false,
  }
  const release = await awaitImportTurn(job.vault, job)
  try {
    await settleImport(db)
    if (files.some(mayBeTrace)) db.write((tx) => ensureSuite(tx, options.suite))
    const batch = nextImportRef(db)
    const visit = async (open: OpenFile): Promise<void> => {
      const file = await importFile(job, open, options, batch)
      for (const count of ['imported', 'joined', 'duplicates'] as const) report[count] += file[count]
      report.reviews += addReviews(file.reviewed)
      report.rejected.push(...file.rejected)
      report.warnings.push(...file.warnings)
      if (file.imported + file.joined > 0) report.import = batch
    }
    await walkFiles(files, { reporter: job, report, visit })
  } catch (error) {
    if (!(error instanceof HoldfastError && error.code === 'cancelled')) throw error
    report.cancelled = true
  } finally {
    release()
  }
  return report
}
