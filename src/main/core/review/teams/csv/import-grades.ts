import { readFileSync, statSync } from 'node:fs'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { LIMITS, megabytes } from '#core/lib/documents/limits.ts'
import { bytesOf } from '#core/lib/documents/source.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { GradesImport } from '#shared/api/teams.ts'
import type { Grade } from '#shared/model/grade.ts'
import { excerpt } from '#shared/text/display.ts'
import { addGrade } from '../../grades/add-grade.ts'
import { gradesOf } from '../../grades/grades.ts'
import { nameKey } from '../roster.ts'
import { type GradeRow, openGradeRows, readGradeRow } from './read-grades.ts'

const GRADES_PER_TRANSACTION = 200

interface Placed extends GradeRow {
  where: string
  traceRef: number
}

export async function importGrades(
  job: Job,
  { suite, file: typed, sheet }: Params<'grades.import'>,
): Promise<GradesImport> {
  const { db } = job.vault
  requireSuite(db, suite)
  const file = resolvePath(typed)
  const report: GradesImport = { imported: 0, duplicates: 0, rejected: [], warnings: [], cancelled: false }
  const reject = (where: string, reason: string): void => void report.rejected.push({ file, where, reason })
  const warn = (message: string): void => void report.warnings.push({ file, message })
  try {
    const rows = await readRows(job, suite, { file, sheet }, reject, warn)
    if (rows.length + report.rejected.length === 0) warn('It has a header, but no rows.')
    const histories = [...Map.groupBy(rows, (row) => `${row.traceRef} ${row.final} ${row.reviewer}`).values()]
    const revised = histories.find((history) => history.some((row) => row.outcome !== history[0]?.outcome))
    if (revised)
      warn(`Where a reviewer grades a trace twice, as on ${revised.at(-1)?.where}, the later row counts.`)
    for (let done = 0; done < histories.length; done += GRADES_PER_TRANSACTION) {
      job.progress({ label: 'Storing grades', done, total: histories.length })
      db.write((tx) => {
        for (const history of histories.slice(done, done + GRADES_PER_TRANSACTION))
          store(tx, history, report, reject)
      })
    }
  } catch (error) {
    if (error instanceof BadInput) report.rejected.push(error.asRejection(file))
    else if (error instanceof HoldfastError && error.code === 'cancelled') report.cancelled = true
    else throw error
  }
  return report
}

type Reject = (where: string, reason: string) => void

/** The whole file is read before anything is stored, so one that breaks off changes nothing. */
async function readRows(
  job: Job,
  suite: string,
  { file, sheet }: { file: string; sheet?: string },
  reject: Reject,
  warn: (message: string) => void,
): Promise<Placed[]> {
  const { db } = job.vault
  const stats = statSync(file)
  if (!stats.isFile()) throw new BadInput('It is not a file.')
  if (stats.size > LIMITS.convertedFileBytes)
    throw new BadInput(`It is larger than the limit of ${megabytes(LIMITS.convertedFileBytes)}.`)
  const known = db.all<{ name: string }>(
    'SELECT DISTINCT reviewer AS name FROM grades UNION ALL SELECT name FROM identities',
  )
  const spellings = new Map(known.map(({ name }) => [nameKey(name), name]))
  const rows: Placed[] = []
  for await (const { where, read } of await openGradeRows(file, bytesOf(readFileSync(file)), sheet, warn)) {
    job.progress({ label: 'Reading grades', done: 0, total: 0 })
    try {
      const row = readGradeRow(read())
      const reviewer = spellings.get(nameKey(row.reviewer)) ?? row.reviewer
      spellings.set(nameKey(reviewer), reviewer)
      rows.push({ ...row, reviewer, where, traceRef: traceIn(db, suite, row.traceId) })
    } catch (error) {
      if (!(error instanceof BadInput)) throw error
      reject(where, error.message)
    }
  }
  return rows
}

/** A table from a reviewer's own vault names a trace as their pack did. */
function traceIn(db: ReadDb, suite: string, traceId: string): number {
  const trace = db.get<{ ref: number; suite: string }>(
    `SELECT ref, suite FROM visible_traces
     WHERE trace_id = @traceId OR ref = (SELECT trace_ref FROM sent_traces WHERE alias = @traceId)`,
    { traceId },
  )
  if (trace?.suite === suite) return trace.ref
  const named = `"${excerpt(traceId)}"`
  throw new BadInput(
    trace ? `The trace ${named} is in the suite ${trace.suite}.` : `There is no trace ${named}.`,
  )
}

/** `history` is one reviewer's rows on one trace, in the file's order. */
function store(tx: WriteDb, history: Placed[], report: GradesImport, reject: Reject): void {
  const last = history.at(-1) as Placed
  const rivals = gradesOf(tx, last.traceRef).filter(
    (grade) =>
      grade.current && grade.final === last.final && (last.final || grade.reviewer === last.reviewer),
  )
  const signed = rivals.findLast((grade) => grade.signed)
  let standing = rivals.find((grade) => !grade.signed && grade.reviewer === last.reviewer)
  if (rivals.some((grade) => grade.reviewer === last.reviewer && says(grade, last))) {
    report.duplicates += history.length
    return
  }
  for (const row of history) {
    if (signed)
      reject(
        row.where,
        `${signed.reviewer} has signed another grade of this trace, which a table can't revise.`,
      )
    else if (standing && says(standing, row)) report.duplicates += 1
    else {
      const { reviewer, outcome, final } = row
      standing = addGrade(tx, row.traceRef, {
        reviewer,
        outcome,
        final,
        identityRef: null,
        note: row.note ?? standing?.note,
        forBuyer: row.forBuyer ?? (row.note === null && standing?.forBuyer),
        failureReason: row.failureReason ?? standing?.failureReason,
      }) as Grade
      report.imported += 1
    }
  }
}

/** An empty cell changes nothing, so a table whose notes were withheld doesn't erase them. */
function says(grade: Grade, { outcome, note, forBuyer, failureReason }: GradeRow): boolean {
  return (
    grade.outcome === outcome &&
    (note === null || note === grade.note?.replace(/\r\n?/g, '\n')) &&
    (forBuyer === null || grade.note === null || forBuyer === grade.forBuyer) &&
    (failureReason === null || failureReason === grade.failureReason)
  )
}
