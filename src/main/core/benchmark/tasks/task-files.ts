import { readFileSync, statSync } from 'node:fs'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { hasBlob, type PreparedBlob, prepareBlob, putBlob } from '#core/storage/database/blobs.ts'
import type { Db } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskFile } from '#shared/model/task.ts'

export const MAX_FILE_BYTES = 32 * 2 ** 20
/** Of a repository, and of a whole task, which has its tests and solutions besides. */
export const MAX_SNAPSHOT = { files: 50_000, bytes: 2 ** 30 }
export const MAX_TASK_FILES = MAX_SNAPSHOT.files + 5000

export interface ReadFile {
  file: TaskFile
  blob: PreparedBlob
}

export function readLimited(location: string): Buffer {
  const stats = statSync(location)
  if (!stats.isFile()) throw new HoldfastError('bad-input', `${location} is not a file`)
  if (stats.size > MAX_FILE_BYTES)
    throw new HoldfastError(
      'bad-input',
      `${location} is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MB`,
    )
  return readFileSync(location)
}

export function readTaskFile(location: string, path: string, input: boolean): ReadFile {
  const content = readLimited(location)
  const blob = prepareBlob(content)
  return { file: { path, sha256: blob.hash, bytes: content.length, input }, blob }
}

const BATCH_BYTES = 8 * 2 ** 20

/** Stores the files that the vault lacks, in short transactions. Snapshots of one repository share all the rest. */
export function storeBlobs(db: Db, contents: Iterable<Buffer>): void {
  const batch: PreparedBlob[] = []
  let bytes = 0
  const flush = (): void => {
    db.write((tx) => void batch.splice(0).map((blob) => putBlob(tx, blob)))
    bytes = 0
  }
  for (const content of contents) {
    if (hasBlob(db, sha256(content))) continue
    batch.push(prepareBlob(content))
    bytes += content.length + 1024
    if (bytes > BATCH_BYTES) flush()
  }
  flush()
}
