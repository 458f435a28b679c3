import type { TaskPacket } from '#shared/task.ts'
import { type RecordKind, recordFor } from '../chain/record.ts'
import type { ReadDb, WriteDb } from '../vault/database.ts'

export interface TaskVersion {
  taskRef: number
  version: number
  /** Whether an import made this version. Imports never change what a custodian wrote. */
  imported: boolean
  packet: TaskPacket
}

export const TASK_SUMMARY_COLUMNS =
  'id, version, split, title, domain, category, difficulty, retirement_status AS retirementStatus'

export const taskRecord: RecordKind = {
  kind: 'task',
  table: 'task_versions',
  select: `SELECT t.ref AS chain, t.suite, nullif(v.import_ref, 0) AS import, ${TASK_SUMMARY_COLUMNS}, packet,
      created_at AS createdAt
    FROM task_versions v JOIN tasks t ON t.ref = v.task_ref WHERE v.ref = ?`,
  describe: (row) => `version ${row.version} of task ${row.id}`,
}

export function findTaskRef(db: ReadDb, suite: string, id: string): number | undefined {
  return db.get<{ ref: number }>('SELECT ref FROM tasks WHERE suite = ? AND id = ?', suite, id)?.ref
}

/** Newest first. */
export function versionsOf(db: ReadDb, taskRef: number, limit = -1): TaskVersion[] {
  return db
    .all<{ version: number; importRef: number; packet: string }>(
      'SELECT version, import_ref AS importRef, packet FROM task_versions WHERE task_ref = ? ORDER BY version DESC LIMIT ?',
      taskRef,
      limit,
    )
    .map((row) => ({
      taskRef,
      version: row.version,
      imported: row.importRef !== 0,
      packet: JSON.parse(row.packet),
    }))
}

export function packetOf(db: ReadDb, taskRef: number, version: number): TaskPacket {
  const sql = 'SELECT packet FROM task_versions WHERE task_ref = ? AND version = ?'
  return JSON.parse(db.value<string>(sql, taskRef, version))
}

/** Creates the task if need be. Earlier versions stay, for the traces that ran against them. */
export function addTaskVersion(
  tx: WriteDb,
  suite: string,
  id: string,
  packet: TaskPacket,
  importRef = 0,
): TaskVersion {
  const taskRef =
    findTaskRef(tx, suite, id) ?? tx.run('INSERT INTO tasks (suite, id) VALUES (?, ?)', suite, id)
  const version = tx.value<number>(
    'SELECT coalesce(max(version), 0) + 1 FROM task_versions WHERE task_ref = ?',
    taskRef,
  )
  const labels = [packet.title, packet.domain, packet.category, packet.difficulty, packet.retirementStatus]
  const ref = tx.run(
    `INSERT INTO task_versions (task_ref, import_ref, version, split, created_at, packet,
       title, domain, category, difficulty, retirement_status)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[taskRef, importRef, version, packet.split, tx.now, JSON.stringify(packet)],
    ...labels.map((value) => value?.toWellFormed() ?? null),
  )
  recordFor(tx, importRef, taskRecord, ref)
  return { taskRef, version, imported: importRef !== 0, packet }
}
