import { acceptImport, beginImport, endImport, settleImport } from '#core/benchmark/imports/staging.ts'
import { openDocument } from '#core/lib/documents/document.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ImportReport } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { contextFor } from './context.ts'
import type { PlacedReviews } from './importer.ts'
import { warningsOf } from './importer.ts'
import { detect } from './registry.ts'
import { type ImportTarget, type PreparedTrace, prepareIncoming, storeIncoming } from './store-incoming.ts'
import type { OpenFile } from './walk-files.ts'

export type FileReport = Pick<
  ImportReport,
  'imported' | 'joined' | 'duplicates' | 'rejected' | 'warnings'
> & { reviewed: PlacedReviews[] }

const BATCH = { records: 2000, bytes: 4 * 2 ** 20 }
const REJECTIONS_LISTED = 1000

/** All of a file's good records arrive, or, if it throws, none. */
export async function importFile(
  { vault: { db }, report: showProgress }: Job,
  file: OpenFile,
  options: Params<'imports.run'>,
  batchRef: number,
): Promise<FileReport> {
  const { path, bytes, tick } = file
  const report: FileReport = {
    imported: 0,
    joined: 0,
    duplicates: 0,
    reviewed: [],
    rejected: [],
    warnings: [],
  }
  const { warn, listed } = warningsOf(path)
  let caveat: string | null = null
  const context = contextFor(db, file, options, {
    warn,
    columns() {},
    caveat(message) {
      caveat = message
      warn(message)
    },
  })
  const { suite, split, model, mergeModels } = options
  const to: ImportTarget = { suite, split, model, mergeModels, warn, importRef: 0, repeats: new Map() }
  let rejections = 0
  const reject = (error: unknown, where: string | null): void => {
    if (!(error instanceof BadInput)) throw error
    if (++rejections > REJECTIONS_LISTED) return
    report.rejected.push(error.asRejection(path, where ?? undefined))
  }

  let batch: PreparedTrace[] = []
  let batchBytes = 0
  const flush = (tx: WriteDb): void => {
    to.importRef ||= beginImport(tx)
    for (const incoming of batch) {
      try {
        report[storeIncoming(tx, incoming, to)] += 1
        if (incoming.reviews && incoming.identity.kind === 'given')
          report.reviewed.push({ traceId: incoming.identity.traceId, ...incoming.reviews })
      } catch (error) {
        reject(error, incoming.origin.where)
      }
    }
    batch = []
    batchBytes = 0
  }

  try {
    const { format, entries } = await detect(await openDocument(context.path, bytes), context)
    for await (const { where, read } of entries) {
      tick()
      try {
        const incoming = prepareIncoming(await read(), { format, file: path, where })
        batch.push(incoming)
        batchBytes += sizeOf(incoming)
        warnOfNaming(incoming, to)
      } catch (error) {
        reject(error, where)
      }
      if (batch.length >= BATCH.records || batchBytes >= BATCH.bytes) db.write(flush)
    }
    if (batch.length + rejections + to.importRef === 0)
      throw new BadInput('It has no rows or records to import.')
    db.write((tx) => {
      flush(tx)
      const { imported, joined } = report
      if (imported + joined > 0)
        acceptImport(tx, to.importRef, {
          suite,
          file: path,
          format,
          imported,
          joined,
          caveat,
          batch: batchRef,
        })
      else endImport(tx, to.importRef)
    })
  } finally {
    await settleImport(db, showProgress)
  }
  if (rejections > REJECTIONS_LISTED) {
    report.rejected.push({
      file: path,
      where: 'later rows',
      reason: `${rejections - REJECTIONS_LISTED} more were rejected.`,
    })
  }
  return { ...report, warnings: listed() }
}

function sizeOf({ parts }: PreparedTrace): number {
  const bodies = parts.flatMap((part) =>
    [part.content, part.steps, part.blobs.map((blob) => blob.body)].flat(),
  )
  return bodies.reduce((size, body) => size + body.length, 0)
}

export function warnOfNaming(
  { identity, parts }: PreparedTrace,
  to: Pick<ImportTarget, 'model' | 'warn'>,
): void {
  // A run's other files may name it.
  const isWhole = identity.kind !== 'run' || parts[0].slot === 'attempt'
  if (isWhole && to.model === undefined && !parts.some(({ part }) => part.facts.model)) {
    to.warn({ message: 'It names no model.', remedy: { code: 'name-model' } })
  }
}
