import { canonicalJson } from '#core/lib/signing/canonical.ts'
import { recordPending } from '#core/storage/chain/pending.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Split, TaskPacket } from '#shared/model/task.ts'
import { statedVersions } from '../tasks/stated.ts'
import { addTaskVersion, type TaskVersion, taskRecord, versionsOf } from '../tasks/tasks.ts'

/** A statement as it is kept: the version has the values of the fields that it names. */
export interface KeptStatement extends Pick<TaskVersion, 'taskRef' | 'version'> {
  fields: string[]
  split: Split | undefined
  setup: string | undefined
}

/** Whether this version is the task's first that stands, and this import made it. */
export function isFirstVersionOf(db: ReadDb, { taskRef, version }: TaskVersion, importRef: number): boolean {
  const first = db.get<{ version: number; importRef: number }>(
    'SELECT version, import_ref AS importRef FROM task_versions WHERE task_ref = ? AND NOT withdrawn ORDER BY version LIMIT 1',
    taskRef,
  )
  return first?.version === version && first.importRef === importRef
}

export function keepStatement(
  tx: WriteDb,
  importRef: number,
  { taskRef, version, fields, split, setup }: KeptStatement,
): void {
  tx.run(
    'INSERT INTO task_statements (task_ref, import_ref, version, fields, split, setup) VALUES (?, ?, ?, ?, ?, ?)',
    taskRef,
    importRef,
    version,
    JSON.stringify(fields),
    split ?? null,
    setup ?? null,
  )
}

/** Makes a task that only imports have described what it would be without the withdrawn ones. Says whether it is left. */
export function restateTask(tx: WriteDb, suite: string, { ref, id }: { ref: number; id: string }): boolean {
  const versions = versionsOf(tx, ref)
  const stated = statedVersions(tx, ref)
  const wanted = stated.map(({ packet }) => contentOf(packet))
  const kept = versions.filter(({ packet }) => wanted.includes(contentOf(packet)))
  for (const { version } of versions.filter((each) => !kept.includes(each)))
    tx.run('UPDATE task_versions SET withdrawn = 1 WHERE task_ref = ? AND version = ?', ref, version)

  if (!stated[0]) return false
  const { packet, by } = stated[0]
  if (kept[0] && contentOf(kept[0].packet) === wanted[0]) return true
  const added = addTaskVersion(tx, suite, id, { ...packet, canary: versions[0]?.packet.canary }, by.importRef)
  recordPending(tx, [taskRecord], 1)
  keepStatement(tx, by.importRef, { ...added, fields: [], split: undefined, setup: undefined })
  return true
}

function contentOf({ canary, ...packet }: TaskPacket): string {
  return canonicalJson(packet)
}
