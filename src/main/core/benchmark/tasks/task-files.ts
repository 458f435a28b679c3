import { readFileSync, statSync } from 'node:fs'
import { type PreparedBlob, prepareBlob } from '#core/storage/database/blobs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskFile } from '#shared/model/task.ts'

export const MAX_FILE_BYTES = 32 * 2 ** 20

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
