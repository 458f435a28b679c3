import { recordFor } from '#core/storage/chain/pending.ts'
import { putBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { type Countable, countOf } from '#shared/model/counting.ts'
import { resultOf, type Status, type TraceResult } from '#shared/model/trace.ts'
import type { TaskVersion } from '../tasks/tasks.ts'
import { FINDING, putFinding } from './findings.ts'
import { fold } from './fold.ts'
import type { PreparedPart } from './part.ts'
import { type PartOrigin, partsOf } from './parts.ts'
import { partRecord } from './record.ts'
import { OPINIONS, readOpinions } from './reviews.ts'
import { awaitScan } from './scans.ts'
import { SUMMED_UP, summedUp } from './traits.ts'

export interface RunFolder {
  name: string
  path: string
}

export interface NewTrace {
  traceId: string
  suite: string
  task: Pick<TaskVersion, 'taskRef' | 'version'>
  run?: RunFolder
}

const INSERT_TRACE = `
  INSERT INTO traces (trace_id, suite, task_ref, task_version, import_ref, run_name, run_path, seal_ref,
    result, ${SUMMED_UP.join(', ')})
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ${SUMMED_UP.map(() => '?').join(', ')})`

const UPDATE_SUMMARY = `UPDATE traces SET result = ?, ${SUMMED_UP.map((column) => `${column} = ?`).join(', ')} WHERE ref = ?`

export function addTrace(
  tx: WriteDb,
  trace: NewTrace,
  parts: PreparedPart[],
  origin: PartOrigin,
  importRef = 0,
): number {
  const { traceId, suite, task, run } = trace
  const columns = summedUp(parts.map(({ slot, part }) => ({ slot, part, origin })))
  const ref = tx.run(
    INSERT_TRACE,
    traceId,
    suite,
    task.taskRef,
    task.version,
    importRef,
    run?.name ?? null,
    run?.path ?? null,
    sealOver(tx, task, parts.find(({ part }) => part.facts.createdAt)?.part.facts.createdAt ?? tx.now),
    resultColumn(columns, {}),
    ...Object.values(columns),
  )
  for (const part of parts) insertPart(tx, ref, part, origin, importRef)
  if (parts.some(({ part }) => part.tampering)) refreshSummary(tx, ref)
  if (columns.has_patch || columns.tool_calls || parts.some(({ steps }) => steps.length > 2))
    awaitScan(tx, ref)
  return ref
}

export function appendParts(
  tx: WriteDb,
  traceRef: number,
  parts: PreparedPart[],
  origin: PartOrigin,
  importRef = 0,
): void {
  for (const part of parts) insertPart(tx, traceRef, part, origin, importRef)
  refreshSummary(tx, traceRef)
}

export function refreshSummary(tx: WriteDb, traceRef: number): void {
  const parts = partsOf(tx, traceRef)
  const columns = summedUp(parts)
  const graded = parts.some(({ part }) => part.grading) && fold(parts).holder('grading')
  if (graded) putFinding(tx, traceRef, 'tampered', 'grading', graded.part.tampering ?? null)
  tx.run(UPDATE_SUMMARY, resultColumn(columns, opinionsAt(tx, traceRef)), ...Object.values(columns), traceRef)
  awaitScan(tx, traceRef)
}

/** For when its grades or findings have changed, and its parts have not. */
export function refreshResult(tx: WriteDb, traceRef: number): void {
  const columns = tx.get<Columns>(
    'SELECT status, score, passed, score_high FROM traces WHERE ref = ?',
    traceRef,
  )
  tx.run(
    'UPDATE traces SET result = ? WHERE ref = ?',
    resultColumn(columns as Columns, opinionsAt(tx, traceRef)),
    traceRef,
  )
}

type Columns = ReturnType<typeof summedUp>

function resultColumn(columns: Columns, opinions: Opinions): TraceResult {
  const status = columns.status as Status
  const score = columns.score as number | null
  const { passed } = countOf({
    status,
    score,
    passed: columns.passed === 1,
    pending: columns.score_high !== null,
    ...opinions,
  })
  return resultOf({ status, passed })
}

type Opinions = Pick<Countable, 'review' | 'finding'>

function opinionsAt(db: ReadDb, traceRef: number): Opinions {
  const sql = `SELECT ${OPINIONS} AS grades, ${FINDING} AS finding FROM traces t WHERE ref = ?`
  const { grades, finding } = db.get(sql, traceRef) as { grades: string } & Opinions
  return { review: readOpinions(grades).review, finding: finding ?? undefined }
}

function insertPart(
  tx: WriteDb,
  traceRef: number,
  part: PreparedPart,
  origin: PartOrigin,
  importRef: number,
): void {
  const ref = tx.run(
    'INSERT INTO parts (trace_ref, import_ref, slot, digest, source, origin, created_at, content) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    traceRef,
    importRef,
    part.slot,
    part.digest,
    part.source ?? null,
    JSON.stringify(origin),
    tx.now,
    part.content,
  )
  for (const [position, body] of part.steps.entries()) {
    tx.run('INSERT INTO steps (part_ref, position, body) VALUES (?, ?, ?)', ref, position, body)
  }
  for (const blob of part.blobs) putBlob(tx, blob, importRef)
  recordFor(tx, importRef, partRecord, ref)
}

/** The newest seal that held this version of a task at a given time. */
export function sealOver(
  db: ReadDb,
  { taskRef, version }: { taskRef: number; version: number },
  at: string,
): number | null {
  return db.value(
    `SELECT max(s.ref) FROM sealed_tasks t JOIN seals s ON s.ref = t.seal_ref
     WHERE t.task_ref = ? AND t.version = ? AND s.sealed_at <= ?`,
    taskRef,
    version,
    at,
  )
}
