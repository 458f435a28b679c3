import { merkleRoot } from '#core/lib/signing/merkle.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { SealSummary } from '#shared/api/suites.ts'
import type { SealedVersion } from '#shared/api/tasks.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { leftOfTask } from '../traces/erasures.ts'
import { type SealFile, taskLeaf } from './format.ts'

export interface StoredSeal {
  ref: number
  file: string
  summary: SealSummary
}

export interface SealedTask {
  taskRef: number
  id: string
  version: number
  salt: string
  packet: TaskPacket
  /** Its leaf as it was sealed, in hex, where its prompt has since been erased. */
  keptLeaf?: string
}

const SUMMARY = 'version, root, tasks, sealed_at AS sealedAt'

export const sealRecord: RecordKind = {
  kind: 'seal',
  table: 'seals',
  select: `SELECT 0 AS chain, suite, ${SUMMARY}, file FROM seals WHERE ref = ?`,
  describe: (row) => `the seal of ${row.suite} version ${row.version}`,
  audit(db, ref, row) {
    if (rootOf(sealedTasks(db, ref)) !== row.root) throw new Error('its tasks no longer lead to its root')
  },
}

export function leafOf(task: SealedTask): Buffer {
  return task.keptLeaf ? Buffer.from(task.keptLeaf, 'hex') : taskLeaf(task.salt, task)
}

export function rootOf(tasks: SealedTask[]): string {
  return merkleRoot(tasks.map(leafOf)).toString('hex')
}

export function keepSeal(tx: WriteDb, file: SealFile, tasks: SealedTask[]): void {
  const ref = tx.run(
    'INSERT INTO seals (suite, version, root, tasks, sealed_at, file) VALUES (@suite, @version, @root, @tasks, @sealedAt, @file)',
    { ...file.seal, file: `${JSON.stringify(file, null, 2)}\n` },
  )
  for (const [position, { taskRef, version, salt }] of tasks.entries()) {
    tx.run('INSERT INTO sealed_tasks VALUES (?, ?, ?, ?, ?)', ref, position, taskRef, version, salt)
  }
  record(tx, sealRecord, ref)
}

export function sealOf(db: ReadDb, suite: string, version: string): StoredSeal | undefined {
  const row = db.get<SealSummary & { ref: number; file: string }>(
    `SELECT ref, file, ${SUMMARY} FROM seals WHERE suite = ? AND version = ?`,
    suite,
    version,
  )
  if (!row) return undefined
  const { ref, file, ...summary } = row
  return { ref, file, summary }
}

/** In the order of the tree's leaves. */
export function sealedTasks(db: ReadDb, sealRef: number): SealedTask[] {
  return db
    .all<Omit<SealedTask, 'packet'> & { packet: string }>(
      `SELECT s.task_ref AS taskRef, k.id, s.version, s.salt, v.packet
       FROM sealed_tasks s JOIN tasks k ON k.ref = s.task_ref JOIN task_versions v USING (task_ref, version)
       WHERE s.seal_ref = ? ORDER BY s.position`,
      sealRef,
    )
    .map((row) => ({
      ...row,
      packet: JSON.parse(row.packet),
      keptLeaf: leftOfTask(db, row.taskRef, `seals ${sealRef}`),
    }))
}

/** The seals that hold any version of a task, oldest first. */
export function sealsHolding(db: ReadDb, taskRef: number): SealedVersion[] {
  return db.all(
    `SELECT s.version AS suiteVersion, t.version AS taskVersion
     FROM sealed_tasks t JOIN seals s ON s.ref = t.seal_ref WHERE task_ref = ? ORDER BY s.ref`,
    taskRef,
  )
}

export interface SealUse extends SealSummary {
  traces: number
  imported: number
  /** Traces whose ledger comes from another version of the suite than the sealed one. */
  scoredLater: number
}

export function sealsInUse(db: ReadDb, traceRefs: number[]): SealUse[] {
  if (!db.get('SELECT 1 FROM seals')) return []
  return db.all(
    `SELECT ${SUMMARY}, count(*) AS traces, total(t.import_ref != 0) AS imported, total(t.scored_under != s.version) AS scoredLater
     FROM traces t JOIN seals s ON s.ref = t.seal_ref
     WHERE t.ref IN (SELECT value FROM json_each(?)) GROUP BY s.ref ORDER BY s.ref`,
    JSON.stringify(traceRefs),
  )
}
