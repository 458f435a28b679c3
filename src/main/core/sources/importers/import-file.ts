import { createHash } from 'node:crypto'
import { type Holdings, keepHoldings } from '#core/benchmark/imports/holdings.ts'
import {
  acceptImport,
  beginImport,
  endImport,
  type ImportedFile,
  settleImport,
} from '#core/benchmark/imports/staging.ts'
import { taskHistory } from '#core/benchmark/tasks/answered.ts'
import { ensureSuite } from '#core/benchmark/tasks/suites.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ImportReport } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { counted } from '#shared/text/display.ts'
import { contextFor } from './context.ts'
import type { RowPlan } from './identity/compare-files.ts'
import type { StoreResult } from './identity/join.ts'
import { Unclear } from './identity/likeness.ts'
import { type PreparedTrace, prepareIncoming } from './identity/prepared.ts'
import { fileName } from './identity/run-folder.ts'
import { isUnderReview, storeIncoming } from './identity/store.ts'
import type { ImportBatch, ImportTarget } from './identity/target.ts'
import type { PlacedReviews } from './importer.ts'
import { warningsOf } from './importer.ts'
import { detect } from './registry.ts'
import type { OpenFile } from './walk-files.ts'

export type FileReport = Pick<ImportReport, StoreResult | 'rejected' | 'warnings'> & {
  reviewed: PlacedReviews[]
  /** For a file that added nothing, which is recorded only if its import is more than a repeat. */
  unrecorded?: { file: ImportedFile; holdings: Holdings }
}

const BATCH = { records: 2000, bytes: 2 * 2 ** 20 }
const REJECTIONS_LISTED = 1000

/** All of a file's good records arrive, or, if it throws, none. */
export async function importFile(
  { vault: { db }, report: showProgress }: Job,
  file: OpenFile,
  options: Params<'imports.run'>,
  shared: ImportBatch,
  plan: RowPlan | undefined,
): Promise<FileReport> {
  const { path, bytes, tick } = file
  const report: FileReport = {
    imported: 0,
    joined: 0,
    duplicates: 0,
    replaced: 0,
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
  const { suite, split } = options
  const holdings: Holdings = { parts: [], statements: new Map() }
  const to: ImportTarget = {
    ...shared,
    suite,
    split,
    warn,
    holdings,
    importRef: 0,
    replaced: [],
    recognised: new Set(),
    reworded: new Set(),
    attached: new Map(),
  }
  const content = createHash('sha256')
  let rejections = 0
  const reject = (error: unknown, where: string | null): void => {
    if (!(error instanceof BadInput) || error instanceof Unclear) throw error
    if (++rejections > REJECTIONS_LISTED) return
    report.rejected.push(error.asRejection(path, where ?? undefined))
  }

  let batch: [incoming: PreparedTrace, index: number][] = []
  let batchBytes = 0
  const flush = (tx: WriteDb): void => {
    to.importRef ||= beginImport(tx)
    to.attached.clear()
    for (const [incoming, index] of batch) {
      try {
        report[storeIncoming(tx, incoming, to, plan?.traces.get(index))] += 1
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
    const { format, entries } = await detect(bytes, context)
    let index = -1
    for await (const { where, read } of entries) {
      tick()
      index += 1
      try {
        const incoming = prepareIncoming(await read(), { format, file: path, where })
        batch.push([incoming, index])
        for (const { digest } of incoming.parts) content.update(incoming.task.id + digest)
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
      report.replaced += dropRows(tx, plan?.dropped ?? [], to)
      const { imported, joined, replaced } = report
      const done = {
        suite,
        file: path,
        format,
        imported,
        joined: joined + replaced,
        caveat,
        batch: to.batchRef,
        digest: content.digest('hex'),
        replaced: to.replaced,
      }
      if (imported + joined + replaced > 0 || to.hasChangedTasks) {
        ensureSuite(tx, suite)
        acceptImport(tx, to.importRef, done)
      } else {
        endImport(tx, to.importRef)
        report.unrecorded = { file: done, holdings }
      }
    })
  } finally {
    await settleImport(db, showProgress)
  }
  if (!report.unrecorded) await keepHoldings(db, to.importRef, holdings)
  const rewritten = [...to.reworded].filter((taskRef) => taskHistory(db, taskRef).earlier.size > 0).length
  if (rewritten > 0)
    warn(
      `It rewrites the prompt of ${counted(rewritten, 'task')}, so answers to the earlier prompts no longer count. If the prompts only differ in how each model was asked, withdraw it and import it without them.`,
    )
  if (plan?.repeats) {
    const { batch: number, path: other } = plan.repeats
    warn({
      message: `Some rows equal those of import ${number} (${fileName(other)}), and were not added again.`,
      remedy: { code: 'add-equal-rows' },
    })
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

/** Takes out the traces that a corrected file no longer has, and counts them. */
function dropRows(db: ReadDb, traceRefs: number[], to: ImportTarget): number {
  const free = traceRefs.filter((ref) => !isUnderReview(db, ref))
  if (free.length < traceRefs.length)
    to.warn('Some traces that it no longer has are kept, because reviewers have them.')
  to.replaced = to.replaced.concat(free)
  return free.length
}

function sizeOf({ parts }: PreparedTrace): number {
  let size = 0
  for (const { content, steps, blobs } of parts) {
    size += content.length
    for (const step of steps) size += step.length
    for (const { body } of blobs) size += body.length
  }
  return size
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
