import { type TaskVersion, taskRecord } from '#core/benchmark/tasks/tasks.ts'
import { digestContent } from '#core/storage/chain/link.ts'
import type { RecordedRow } from '#core/storage/chain/record.ts'
import { assertBlobIntact } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskFile } from '#shared/model/task.ts'

/** Hashes the packet against its link, and each file against the packet. Returns how many differ. */
export function changedInputs(db: ReadDb, task: TaskVersion): number {
  const files = (task.packet.files ?? []).filter((file) => !isIntact(db, file))
  return files.length + Number(!matchesLink(db, task))
}

function isIntact(db: ReadDb, { sha256 }: TaskFile): boolean {
  try {
    assertBlobIntact(db, sha256)
    return true
  } catch {
    return false
  }
}

function matchesLink(db: ReadDb, { taskRef, version }: TaskVersion): boolean {
  const link = db.get<{ subject: number; salt: Buffer; digest: string }>(
    `SELECT subject, salt, lower(hex(digest)) AS digest FROM links
     WHERE chain = @taskRef AND kind = 'task'
       AND subject = (SELECT ref FROM task_versions WHERE task_ref = @taskRef AND version = @version)`,
    { taskRef, version },
  )
  if (!link) return false
  const { chain: _, ...content } = db.get<RecordedRow>(taskRecord.select, link.subject) as RecordedRow
  return digestContent(content, link.salt) === link.digest
}
