import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Exposure } from '#shared/api/tasks.ts'
import type { Split } from '#shared/model/task.ts'

export const exposureRecord: RecordKind = {
  kind: 'exposure',
  table: 'exposures',
  select:
    'SELECT task_ref AS chain, version, kind, recipient, reason, created_at AS createdAt FROM exposures WHERE ref = ?',
  describe: (row) => `an exposure to ${row.recipient}`,
}

/** Recorded before the holdout leaves, so that a crash can overstate what was seen but never understate it. */
export function recordExposure(
  tx: WriteDb,
  task: { taskRef: number; version: number },
  { kind, recipient, reason }: Pick<Exposure, 'kind' | 'recipient' | 'reason'>,
): void {
  const sql =
    'INSERT INTO exposures (task_ref, version, kind, recipient, reason, created_at) VALUES (?, ?, ?, ?, ?, ?)'
  record(tx, exposureRecord, tx.run(sql, task.taskRef, task.version, kind, recipient, reason, tx.now))
}

export function listExposures(db: ReadDb, suite: string, task?: string): Exposure[] {
  return db.all(
    `SELECT k.id AS task, kind, recipient, reason, count(*) AS count, min(created_at) AS firstAt, max(created_at) AS lastAt
     FROM tasks k JOIN exposures e ON e.task_ref = k.ref
     WHERE k.suite = @suite ${task === undefined ? '' : 'AND k.id = @task'}
     GROUP BY k.ref, recipient, kind, reason ORDER BY k.ref, firstAt`,
    { suite, task },
  )
}

export interface TracedTask {
  id: string
  taskRef: number
  version: number
  /** As it is now. */
  split: Split
}

/** The versions of tasks that these traces would show. */
export function tasksAmong(db: ReadDb, traceRefs: number[]): TracedTask[] {
  return db.all(
    `SELECT DISTINCT k.id, t.task_ref AS taskRef, t.task_version AS version, k.split
     FROM json_each(?) CROSS JOIN traces t ON t.ref = value CROSS JOIN current_tasks k ON k.ref = t.task_ref`,
    JSON.stringify(traceRefs),
  )
}

export function holdoutsAmong(db: ReadDb, traceRefs: number[]): TracedTask[] {
  return tasksAmong(db, traceRefs).filter(({ split }) => split === 'holdout')
}
