import { randomBytes } from 'node:crypto'
import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import { recordFor } from '#core/storage/chain/pending.ts'
import type { RecordKind } from '#core/storage/chain/record.ts'
import { assertBlobIntact } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskPacket, TaskSummary } from '#shared/model/task.ts'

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
  audit(db, _, row) {
    for (const file of (JSON.parse(String(row.packet)) as TaskPacket).files ?? [])
      assertBlobIntact(db, file.sha256)
  },
}

export function findTaskRef(db: ReadDb, suite: string, id: string): number | undefined {
  return db.get<{ ref: number }>('SELECT ref FROM tasks WHERE suite = ? AND id = ?', suite, id)?.ref
}

export interface CurrentTask extends TaskVersion {
  id: string
}

const SELECT_CURRENT =
  'SELECT ref AS taskRef, id, version, import_ref AS importRef, packet FROM current_tasks WHERE suite = ?'

interface CurrentRow {
  taskRef: number
  id: string
  version: number
  importRef: number
  packet: string
}

function toCurrent({ importRef, packet, ...row }: CurrentRow): CurrentTask {
  return { ...row, imported: importRef !== 0, packet: JSON.parse(packet) }
}

export function currentTasks(db: ReadDb, suite: string): CurrentTask[] {
  return db.all<CurrentRow>(`${SELECT_CURRENT} ORDER BY ref`, suite).map(toCurrent)
}

export function findTask(db: ReadDb, suite: string, id: string): CurrentTask | undefined {
  const row = db.get<CurrentRow>(`${SELECT_CURRENT} AND id = ?`, suite, id)
  return row && toCurrent(row)
}

export function requireTask(db: ReadDb, suite: string, id: string): CurrentTask {
  const task = findTask(db, suite, id)
  if (!task) throw new HoldfastError('not-found', `The suite ${suite} has no task "${id}".`)
  return task
}

/** A holdout's title is part of its content, so lists leave it out. */
export function withoutSecretTitle<Task extends TaskSummary>(task: Task): Task {
  return task.split === 'holdout' ? { ...task, title: null } : task
}

/** Names a version outside the vault. A holdout's canary keeps it from being guessed. */
export function packetDigest(packet: TaskPacket): string {
  return sha256(canonicalJson(packet)).slice(0, 32)
}

/** Newest first. */
export function versionsOf(db: ReadDb, taskRef: number, limit = -1): TaskVersion[] {
  return db
    .all<{ version: number; importRef: number; packet: string }>(
      'SELECT version, import_ref AS importRef, packet FROM task_versions WHERE task_ref = ? AND NOT withdrawn ORDER BY version DESC LIMIT +?',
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

/** The task that a trace answered. Where only a withdrawn import described that version, it is the task as it now is. */
export function answeredPacket(db: ReadDb, taskRef: number, version: number): TaskPacket {
  const sql = 'SELECT withdrawn FROM task_versions WHERE task_ref = ? AND version = ?'
  const [current] = db.value<number>(sql, taskRef, version) ? versionsOf(db, taskRef, 1) : []
  return current?.packet ?? packetOf(db, taskRef, version)
}

/** Creates the task if need be. Earlier versions stay, for the traces that ran against them. */
export function addTaskVersion(
  tx: WriteDb,
  suite: string,
  id: string,
  written: TaskPacket,
  importRef = 0,
): TaskVersion {
  const needsCanary = written.split === 'holdout' && !written.canary
  const packet = needsCanary
    ? { ...written, canary: `holdfast-canary-${randomBytes(16).toString('hex')}` }
    : written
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
    taskRef,
    importRef,
    version,
    packet.split,
    tx.now,
    JSON.stringify(packet),
    ...labels.map((value) => value?.toWellFormed() ?? null),
  )
  recordFor(tx, importRef, taskRecord, ref)
  return { taskRef, version, imported: importRef !== 0, packet }
}

/** Only an erasure changes a stored version. */
export function rewriteTaskVersion(tx: WriteDb, ref: number, packet: TaskPacket): void {
  tx.run(
    'UPDATE task_versions SET packet = ?, title = ? WHERE ref = ?',
    JSON.stringify(packet),
    packet.title ?? null,
    ref,
  )
}
