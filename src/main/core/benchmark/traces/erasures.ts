import { digestContent } from '#core/storage/chain/link.ts'
import type { RecordedRow, RecordKind } from '#core/storage/chain/record.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Erasure } from '#shared/api/upkeep.ts'
import { taskRecord } from '../tasks/tasks.ts'

export const erasureRecord: RecordKind = {
  kind: 'erasure',
  table: 'erasures',
  select: `SELECT t.task_ref AS chain, e.trace_ref AS trace, e.reason, e.remains, e.created_at AS createdAt
    FROM erasures e JOIN traces t ON t.ref = e.trace_ref WHERE e.ref = ?`,
  describe: () => "the erasure of a trace's content",
}

/** The first, if a trace was erased again to clear notes that came later. */
export function erasureOf(db: ReadDb, traceRef: number): Erasure | null {
  const sql = 'SELECT reason, created_at AS erasedAt FROM erasures WHERE trace_ref = ? ORDER BY ref LIMIT 1'
  return db.get<Erasure>(sql, traceRef) ?? null
}

export function erasedTraces(db: ReadDb): Set<number> {
  return new Set(db.all<{ ref: number }>('SELECT trace_ref AS ref FROM erasures').map(({ ref }) => ref))
}

const ERASABLE_TABLES: readonly string[] = ['parts', 'grades', 'notes']

export function digestRemains(row: RecordedRow): string {
  return digestContent(row, Buffer.alloc(0))
}

/** Whether a row that no longer matches its own link is exactly what an erasure left of it. */
export function isRemnant(db: ReadDb, table: string, ref: number, digest: string): boolean {
  if (table === taskRecord.table)
    return (
      leftOfTask(db, db.value('SELECT task_ref FROM task_versions WHERE ref = ?', ref), `${table} ${ref}`) ===
      digest
    )
  if (!ERASABLE_TABLES.includes(table)) return false
  const latest = db.get<{ remains: string }>(
    `SELECT remains FROM erasures WHERE trace_ref = (SELECT trace_ref FROM ${table} WHERE ref = ?) ORDER BY ref DESC`,
    ref,
  )
  return latest !== undefined && JSON.parse(latest.remains)[`${table} ${ref}`] === digest
}

/** What the latest erasure of a task's prompt recorded under this name. */
export function leftOfTask(db: ReadDb, taskRef: number, name: string): string | undefined {
  return db.get<{ value: string }>(
    `SELECT j.value FROM erasures e CROSS JOIN traces t ON t.ref = e.trace_ref, json_each(e.remains) j
     WHERE t.task_ref = ? AND j.key = ? ORDER BY e.ref DESC`,
    taskRef,
    name,
  )?.value
}
