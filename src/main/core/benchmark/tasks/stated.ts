import type { ReadDb } from '#core/storage/database/database.ts'
import type { Split, TaskPacket } from '#shared/model/task.ts'
import { packetOf } from './tasks.ts'

/** What a file says about a task. */
export interface Statement {
  fields: Partial<TaskPacket>
  split: Split | undefined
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

/** A version as the imports that stand would have made it, and the statement that made it. */
export interface StatedVersion {
  packet: TaskPacket
  by: FileStatement
}

type FileStatement = Statement & { importRef: number }

/** What a task's versions would be if no withdrawn import had happened, with the newest first. */
export function statedVersions(db: ReadDb, taskRef: number): StatedVersion[] {
  const versions: StatedVersion[] = []
  for (const by of standingStatements(db, taskRef)) {
    const packets = versions.map(({ packet }) => packet)
    const packet = packetAfter(packets, by)
    if (!packets.includes(packet)) versions.unshift({ packet, by })
  }
  return versions
}

/** Where an import kept no statement, it is taken to have said all that its version, or its traces' version, holds. */
function standingStatements(db: ReadDb, taskRef: number): FileStatement[] {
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
