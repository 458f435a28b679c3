import type { ImportReport } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/result.ts'
import { systemCode, toFailure } from '../failure.ts'
import type { Job } from '../jobs/job.ts'
import { ensureSuite } from '../suites/suites.ts'
import { Companion } from './companions.ts'
import { BadInput } from './files/bad-input.ts'
import { type FoundFile, findFiles } from './files/find-files.ts'
import { buffered } from './files/source.ts'
import { type FileReport, importFile } from './import-file.ts'
import { awaitImportTurn, settleImport } from './staging.ts'
import { fileName } from './swe/run-folder.ts'

export async function importFiles(job: Job, options: Params<'imports.run'>): Promise<ImportReport> {
  const { files, skipped, rejected } = findFiles(job, options)
  const report: ImportReport = {
    imported: 0,
    joined: 0,
    duplicates: 0,
    rejected,
    warnings: [],
    skipped,
    cancelled: false,
  }
  const total = files.reduce((bytes, file) => bytes + file.size, 0)
  const release = await awaitImportTurn(job.vault, job)
  try {
    await settleImport(job.vault.db)
    if (files.length > 0) job.vault.db.write((tx) => ensureSuite(tx, options.suite))
    let done = 0
    for (const file of files.toSorted((a, b) => isVerdicts(a) - isVerdicts(b))) {
      const progress = (position: number): void =>
        job.progress({ label: fileName(file.path), done: done + position, total })
      const read = await readFile(job, file, options, progress)
      if (read) add(report, read)
      else skipped.push(file.path)
      done += file.size
    }
  } catch (error) {
    if (!(error instanceof HoldfastError && error.code === 'cancelled')) throw error
    report.cancelled = true
  } finally {
    release()
  }
  return report
}

/** Verdicts go last, so that they find the attempts that they judge. */
function isVerdicts({ path }: FoundFile): number {
  return Number(/(report|results?)[^\\/]*\.json$/i.test(fileName(path)))
}

/** `null` for a file that is skipped. */
async function readFile(
  job: Job,
  file: FoundFile,
  options: Params<'imports.run'>,
  progress: (position: number) => void,
): Promise<FileReport | null> {
  let opened: Awaited<ReturnType<FoundFile['open']>> | undefined
  let position = 0
  try {
    progress(0)
    opened = await file.open()
    const bytes = buffered(opened, (reached) => {
      position = reached
      progress(position)
    })
    return await importFile(job.vault.db, file.path, bytes, options, () => progress(position))
  } catch (error) {
    if (error instanceof Companion && file.inFolder) return null
    const rejected = [{ file: file.path, ...faultOfFile(error, file.path) }]
    return { imported: 0, joined: 0, duplicates: 0, rejected, warnings: [] }
  } finally {
    await opened?.close()
  }
}

/** A fault of one file rejects that file. A cancel or a fault of the vault ends the import. */
function faultOfFile(error: unknown, path: string): { where: string; reason: string } {
  if (error instanceof BadInput) return { where: error.where ?? 'whole file', reason: error.message }
  const isVaults =
    systemCode(error)?.startsWith('SQLITE') || (error instanceof HoldfastError && error.code !== 'bad-input')
  if (isVaults) throw error
  return { where: 'whole file', reason: toFailure(error).message.replace(`${path}: `, '') }
}

function add(report: ImportReport, file: FileReport): void {
  report.imported += file.imported
  report.joined += file.joined
  report.duplicates += file.duplicates
  report.rejected.push(...file.rejected)
  report.warnings.push(...file.warnings)
}
