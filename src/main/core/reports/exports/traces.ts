import { textsIn } from '#core/benchmark/holdouts/corpus.ts'
import { tasksAmong } from '#core/benchmark/holdouts/exposures.ts'
import { findLeaks, type Passage, refuseLeaks, reported } from '#core/benchmark/holdouts/gate.ts'
import type { Corpus } from '#core/benchmark/holdouts/overlap.ts'
import {
  exposeSolved,
  refuseIfSolves,
  type SolvedHoldout,
  solvedByIn,
} from '#core/benchmark/holdouts/solved-by.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { countTraces, matchingRefs, requireTrace, summaryOf } from '#core/benchmark/traces/list.ts'
import { chooseFile, streamToFile } from '#core/lib/files/write-out.ts'
import { BOM, csvLine } from '#core/lib/tables/csv-lines.ts'
import { gradesOf } from '#core/review/grades/grades.ts'
import { notesOf } from '#core/review/notes/notes.ts'
import type { TraceRecord } from '#core/sources/importers/holdfast/record.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Leak } from '#shared/api/briefs.ts'
import type { Exported } from '#shared/api/exports.ts'
import type { Params } from '#shared/api/index.ts'
import { OUTCOME_LABELS } from '#shared/model/grade.ts'
import { describeAnchor } from '#shared/text/review.ts'
import { atifFiles } from './atif.ts'
import { clearanceFor, type Holdout, refuseEmpty, refuseWorkbookName, requireConsent } from './clearance.ts'
import { chooseFolder, writeExportFolder } from './out-folder.ts'
import { readRecord } from './read-record.ts'
import { EXPORTED_COLUMNS, type ExportedRow, rowOf } from './results-row.ts'

// What is held at once, and compared with the holdouts before any of it is written.
const BATCH_CHARACTERS = 8_000_000
const IMAGE = /^data:image\/\w+;base64,[A-Za-z0-9+/]*=*$/

export async function exportTraces(job: Job, params: Params<'exports.traces'>): Promise<Exported> {
  const { db } = job.vault
  const { suite, filter, format, includeHoldouts, to } = params
  requireConsent(params)
  requireSuite(db, suite)
  refuseWorkbookName(params.out)
  const refs =
    !includeHoldouts && filter.split === 'holdout'
      ? []
      : matchingRefs(db, suite, includeHoldouts ? filter : { ...filter, split: 'public' })
  const holdoutsLeftOut = countTraces(db, suite, filter) - refs.length
  if (refs.length === 0) refuseEmpty('trace', holdoutsLeftOut)
  const out =
    format === 'atif'
      ? chooseFolder(params.out)
      : chooseFile(params.out, `${suite}-traces.${format}`, { noun: 'a table' })

  const { own, solved } = holdoutsLeaving(db, refs, includeHoldouts)
  const clearance = clearanceFor(job, params, own)
  if (to) db.write((tx) => exposeSolved(tx, solved, { kind: 'export', recipient: to }))
  const report: Exported = {
    out,
    written: 0,
    holdouts: clearance.expose(`Traces exported as ${format}`) + solved.length,
    holdoutsLeftOut,
    leftOut: [],
    tracesWithheld: 0,
    withheld: [],
  }
  const records = cleared(job, refs, clearance.corpus, report, params.withAttachments)
  if (format === 'atif') writeExportFolder(out, records.flatMap(atifFiles))
  else
    await streamToFile(
      out,
      linesOf(
        records.map((record) => rowOf(record, reviewsOf(db, record.traceId))),
        format,
      ),
    )
  return { ...report, withheld: reported(report.withheld) }
}

function* linesOf(rows: Iterable<ExportedRow>, format: 'csv' | 'jsonl'): Generator<string> {
  if (format === 'csv') yield BOM + csvLine([...EXPORTED_COLUMNS])
  for (const row of rows)
    yield format === 'csv'
      ? csvLine(EXPORTED_COLUMNS.map((column) => row[column]))
      : `${JSON.stringify(row)}\n`
}

/** A transcript may show any file of its task's snapshot, so a holdout that is solved there leaves too. */
function holdoutsLeaving(
  db: ReadDb,
  traceRefs: number[],
  includeHoldouts = false,
): { own: Holdout[]; solved: SolvedHoldout[] } {
  const tasks = tasksAmong(db, traceRefs)
  const own = tasks.filter(({ split }) => split === 'holdout')
  const solvedBy = solvedByIn(db, new Set(own.map(({ taskRef }) => taskRef)))
  for (const task of includeHoldouts ? [] : tasks)
    refuseIfSolves(
      task.id,
      solvedBy([task]),
      'Nothing was written. Include holdouts, or retire what it gives away.',
    )
  return { own, solved: solvedBy(tasks) }
}

/** A model's words can't be reworded, so a trace that quotes another holdout is withheld, and the rest go. */
function* cleared(
  job: Job,
  refs: number[],
  corpus: Corpus,
  report: Exported,
  withAttachments = false,
): Generator<TraceRecord> {
  const { db } = job.vault
  let batch: { record: TraceRecord; passage: Passage }[] = []
  let size = 0
  for (const [done, ref] of refs.entries()) {
    job.progress({ label: 'Exporting traces', done, total: refs.length })
    const record = db.snapshot((at) => readRecord(at, summaryOf(at, ref).traceId, withAttachments))
    const texts = textsOf({ ...record, images: null })
    batch.push({
      record,
      passage: {
        text: texts.filter((text) => !IMAGE.test(text)).join('\n'),
        place: { kind: 'trace', traceId: record.traceId, field: 'text' },
      },
    })
    size += texts.reduce((sum, text) => sum + text.length, 0)
    if (size < BATCH_CHARACTERS && done < refs.length - 1) continue
    const leaks: Leak[] = findLeaks(
      batch.map(({ passage }) => passage),
      corpus,
    )
    const leaking = new Set(leaks.map(({ place }) => place))
    const safe = batch.filter(({ passage }) => !leaking.has(passage.place))
    report.withheld.push(...reported(leaks))
    report.written += safe.length
    report.tracesWithheld += batch.length - safe.length
    yield* safe.map((each) => each.record)
    batch = []
    size = 0
  }
  if (report.written === 0) refuseLeaks(report.withheld)
}

/** Keys too, where they are a model's or a file's own. */
function textsOf(record: object): string[] {
  const keys: string[] = []
  const visit = (value: unknown, isForeign: boolean): void => {
    if (typeof value !== 'object' || value === null) return
    for (const [key, member] of Object.entries(value)) {
      if ((isForeign && !Array.isArray(value)) || /\s/.test(key) || key.length > 24) keys.push(key)
      visit(member, isForeign || key === 'metadata' || key === 'input')
    }
  }
  visit(record, false)
  return [...new Set([...textsIn(record), ...keys])]
}

function reviewsOf(db: ReadDb, traceId: string): Pick<ExportedRow, 'outcome' | 'grades' | 'notes'> {
  const { ref } = requireTrace(db, traceId)
  const grades = gradesOf(db, ref).filter(({ current }) => current)
  return {
    outcome: summaryOf(db, ref).outcome,
    grades:
      grades
        .map(({ reviewer, outcome, note }) => `${reviewer}: ${OUTCOME_LABELS[outcome]}. ${note ?? ''}`.trim())
        .join('\n') || null,
    notes:
      notesOf(db, ref)
        .map(({ reviewer, anchor, text }) => `${reviewer}, on ${describeAnchor(anchor)}: ${text}`)
        .join('\n') || null,
  }
}
