import { hasImportsOfFormat15, nextImportRef, wasImported } from '#core/benchmark/imports/history.ts'
import { keepHoldings } from '#core/benchmark/imports/holdings.ts'
import {
  acceptImport,
  awaitImportTurn,
  beginImport,
  type ImportedFile,
  settleImport,
} from '#core/benchmark/imports/staging.ts'
import { fillBlocks } from '#core/benchmark/traces/blocks.ts'
import type { Db, ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ImportReport } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { findFiles } from './find-files.ts'
import { namingFor } from './identity/naming.ts'
import { planRows, questionsOf } from './identity/plan-rows.ts'
import type { ImportBatch } from './identity/target.ts'
import { type FileReport, importFile } from './import-file.ts'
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
    replaced: 0,
    reviews: 0,
    rejected,
    warnings: [],
    skipped,
    cancelled: false,
  }
  const release = await awaitImportTurn(job.vault, job)
  try {
    await settleImport(db)
    const plans = await planRows(job, files, options)
    const questions = questionsOf(plans)
    if (questions.length > 0) return { ...report, rejected: [...rejected, ...questions] }

    const shared = batchFor(db, options)
    const unrecorded: NonNullable<FileReport['unrecorded']>[] = []
    let visited = 0
    const visit = async (open: OpenFile): Promise<void> => {
      const file = await importFile(job, open, options, shared, plans.get(visited++))
      for (const count of ['imported', 'joined', 'duplicates', 'replaced'] as const)
        report[count] += file[count]
      report.reviews += addReviews(file.reviewed)
      report.rejected.push(...file.rejected)
      report.warnings.push(...file.warnings)
      if (!file.unrecorded) report.import = shared.batchRef
      else if (file.duplicates > 0) {
        unrecorded.push(file.unrecorded)
        for (const held of file.unrecorded.holdings.parts)
          shared.heldInRuns.set(held.part, [...(shared.heldInRuns.get(held.part) ?? []), held])
      }
    }
    await walkFiles(files, { reporter: job, report, visit })

    // An import that only repeats earlier files leaves no record, so that withdrawing those takes their traces away.
    if (report.import !== null || unrecorded.some(({ file }) => !wasImported(db, file))) {
      for (const { file, holdings } of unrecorded)
        await keepHoldings(db, await recordFile(db, file), holdings)
      report.import = shared.batchRef
    }
    await fillBlocks(db, options.suite, job.report)
  } catch (error) {
    if (!(error instanceof HoldfastError && error.code === 'cancelled')) throw error
    report.cancelled = true
  } finally {
    release()
  }
  return report
}

function batchFor(db: ReadDb, options: Params<'imports.run'>): ImportBatch {
  const { suite, model, changedRows, scorer, scoreScale, columns } = options
  return {
    batchRef: nextImportRef(db),
    model,
    changedRows,
    naming: namingFor(db, options),
    choosesReading: (scorer ?? scoreScale ?? Object.keys(columns)[0]) !== undefined,
    hasOldParts: hasImportsOfFormat15(db, suite),
    heldInRuns: new Map(),
    evaluated: new Map(),
    minted: new Map(),
  }
}

async function recordFile(db: Db, file: ImportedFile): Promise<number> {
  const importRef = db.write((tx) => {
    const ref = beginImport(tx)
    acceptImport(tx, ref, file)
    return ref
  })
  await settleImport(db)
  return importRef
}
