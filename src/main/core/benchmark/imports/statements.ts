import { canonicalJson } from '#core/lib/signing/canonical.ts'
import { recordPending } from '#core/storage/chain/pending.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Split, TaskPacket } from '#shared/model/task.ts'
import { addTaskVersion, packetOf, type TaskVersion, taskRecord, versionsOf } from '../tasks/tasks.ts'
/** What a file says about a task. */
export interface Statement {
  fields: Partial<TaskPacket>
  split: Split | undefined
}

/** A statement as it is kept: the version has the values of the fields that it names. */
export interface KeptStatement extends Pick<TaskVersion, 'taskRef' | 'version'> {
  fields: string[]
  split: Split | undefined
  setup: string | undefined
}

/** The version that already says it, among `packets` with the newest first, or else a new one. */
export function packetAfter(packets: TaskPacket[], { fields, split }: Statement): TaskPacket {
  const [latest] = packets
  if (!latest) return { split: split ?? 'holdout', ...fields }
  // An import can make a task a holdout, but never publish one.
  if (split === 'holdout' && latest.split === 'public') return { ...latest, split, ...fields }
  const stated = Object.entries(fields) as [keyof TaskPacket, unknown][]
  return (
    packets.find((packet) => stated.every(([field, value]) => packet[field] === value)) ?? {
      ...latest,
      ...fields,
    }
  )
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
  const statements = standingStatements(tx, ref)
  const packets: TaskPacket[] = []
  for (const statement of statements) {
    const packet = packetAfter(packets, statement)
    if (!packets.includes(packet)) packets.unshift(packet)
  }

  const wanted = packets.map(contentOf)
  const kept = versions.filter(({ packet }) => wanted.includes(contentOf(packet)))
  for (const { version } of versions.filter((each) => !kept.includes(each)))
    tx.run('UPDATE task_versions SET withdrawn = 1 WHERE task_ref = ? AND version = ?', ref, version)

  const [packet] = packets
  const last = statements.at(-1)
  if (!packet || !last) return false
  if (kept[0] && contentOf(kept[0].packet) === wanted[0]) return true
  const added = addTaskVersion(
    tx,
    suite,
    id,
    { ...packet, canary: versions[0]?.packet.canary },
    last.importRef,
  )
  recordPending(tx, [taskRecord], 1)
  keepStatement(tx, last.importRef, { ...added, fields: [], split: undefined, setup: undefined })
  return true
}

function contentOf({ canary, ...packet }: TaskPacket): string {
  return canonicalJson(packet)
}

/** Where an import kept no statement, it is taken to have said all that its version, or its traces' version, holds. */
function standingStatements(db: ReadDb, taskRef: number): (Statement & { importRef: number })[] {
  return db
    .all<{ importRef: number; version: number; fields: string | null; split: Split | null }>(
      `SELECT import_ref AS importRef, version, fields, split FROM (
         SELECT ref, import_ref, version, fields, split FROM task_statements WHERE task_ref = @taskRef
         UNION SELECT 0, import_ref, version, NULL, NULL FROM (
           SELECT import_ref, version FROM task_versions WHERE task_ref = @taskRef AND NOT withdrawn
           UNION SELECT import_ref, task_version FROM traces WHERE task_ref = @taskRef AND suite != ''
             AND import_ref NOT IN (SELECT import_ref FROM task_statements WHERE task_ref = @taskRef)
         ) v WHERE NOT EXISTS (
           SELECT 1 FROM task_statements WHERE task_ref = @taskRef AND import_ref = v.import_ref AND version = v.version)
       ) WHERE import_ref NOT IN withdrawn_imports ORDER BY import_ref, ref, version`,
      { taskRef },
    )
    .map(({ importRef, version, fields: names, split: stated }) => {
      const { canary, split, ...fields } = packetOf(db, taskRef, version)
      if (names === null) return { importRef, fields, split }
      const named = Object.entries(fields).filter(([name]) => JSON.parse(names).includes(name))
      return { importRef, fields: Object.fromEntries(named), split: stated ?? undefined }
    })
}
