import { createHash } from 'node:crypto'
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
} from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { decodeText } from '#core/lib/documents/decode.ts'
import { systemCode, toFailure } from '#core/lib/errors/failure.ts'
import { namesIn } from '#core/lib/files/names-in.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { VERSION } from '#core/lib/version.ts'
import type { Reporter } from '#shared/api/events.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { VAULT_CHAIN } from '../chain/link.ts'
import { headOf } from '../chain/record.ts'
import type { Vault } from '../database/database.ts'
import { openDatabase } from '../database/database.ts'
import { BACKUP_DATABASE, BACKUP_MANIFEST, DATABASE_FILE } from './files.ts'
import { readKeys, writeKeys } from './key-file.ts'
import { rescueDatabase } from './rescue.ts'

const FORMAT = 1

const manifest = z.object({
  format: z.literal(FORMAT),
  holdfast: z.string(),
  vaultFormat: z.number(),
  createdAt: z.iso.datetime(),
  chainHead: z.string(),
  bytes: z.number(),
  sha256: z.string(),
  /** Only in the rescue of a damaged vault: the tables that lost rows. */
  lacksRowsOf: z.array(z.string()).optional(),
})
export type BackupManifest = z.output<typeof manifest>

const SILENT: Reporter = { progress() {} }

/** `out` is a new folder. It is a backup only once it has its manifest, and a failure removes it. */
export function writeBackup(
  { db, folder, key }: Vault,
  out: string,
  now: Date,
  { reporter = SILENT, isRescue = false } = {},
): BackupManifest {
  const file = join(out, BACKUP_DATABASE)
  mkdirSync(out, { recursive: true, mode: 0o700 })
  try {
    reporter.progress({ label: 'Copying the vault', done: 0, total: 0 })
    // One snapshot, encrypted under the same key, while others go on writing.
    const lacksRowsOf = isRescue
      ? rescueDatabase(join(folder, DATABASE_FILE), file, key, reporter)
      : undefined
    if (!isRescue) db.maintain('VACUUM INTO ?', file)
    const written: BackupManifest = {
      format: FORMAT,
      holdfast: VERSION,
      createdAt: now.toISOString(),
      ...readCopy(file, key),
      bytes: statSync(file).size,
      sha256: hashFile(file, reporter),
      lacksRowsOf,
    }
    writeKeys(out, readKeys(folder))
    writeFileAtomically(join(out, BACKUP_MANIFEST), `${JSON.stringify(written, null, 2)}\n`)
    return written
  } catch (error) {
    rmSync(out, { recursive: true, force: true })
    throw error
  }
}

function readCopy(file: string, key: Buffer): Pick<BackupManifest, 'vaultFormat' | 'chainHead'> {
  const copy = openDatabase(file, key, () => new Date())
  try {
    return { vaultFormat: copy.value('PRAGMA user_version'), chainHead: headOf(copy, VAULT_CHAIN).hash }
  } finally {
    copy.close()
  }
}

/** Whether the folder is still there, with a database that is as it was written. */
export function isGoodBackup(backup: string, reporter: Reporter): boolean {
  try {
    const { sha256, lacksRowsOf } = readManifest(backup)
    return !lacksRowsOf && hashFile(join(backup, BACKUP_DATABASE), reporter, 'r') === sha256
  } catch (error) {
    if (toFailure(error).code === 'cancelled') throw error
    return false
  }
}

// Opened for writing, a new file can be flushed on Windows too.
function hashFile(file: string, reporter: Reporter, flags: 'r' | 'r+' = 'r+'): string {
  const hash = createHash('sha256')
  const chunk = Buffer.alloc(2 ** 20)
  const total = statSync(file).size
  const descriptor = openSync(file, flags)
  try {
    for (let done = 0, read = 1; read > 0; done += read) {
      reporter.progress({ label: 'Reading the copy back', done, total })
      read = readSync(descriptor, chunk)
      hash.update(chunk.subarray(0, read))
    }
    if (flags === 'r+') fsyncSync(descriptor)
    return hash.digest('hex')
  } finally {
    closeSync(descriptor)
  }
}

export function readManifest(backup: string): BackupManifest {
  const path = join(backup, BACKUP_MANIFEST)
  let stored: unknown
  try {
    stored = JSON.parse(decodeText(readFileSync(path)))
  } catch (error) {
    if (systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR') {
      const inside = systemCode(error) === 'ENOENT' ? namesIn(backup).sort() : []
      const newest = inside.findLast((name) => existsSync(join(backup, name, BACKUP_MANIFEST)))
      throw new HoldfastError(
        'not-found',
        newest
          ? `${backup} is a folder of backups. Name one of them, such as ${join(backup, newest)}.`
          : `${backup} is not a finished backup: it has no ${BACKUP_MANIFEST}.`,
      )
    }
    if (!(error instanceof SyntaxError)) throw error
  }
  if (z.object({ format: z.number().gt(FORMAT) }).safeParse(stored).success)
    throw new HoldfastError(
      'newer-vault',
      `${backup} was made by a newer Holdfast. Update Holdfast to restore it.`,
    )
  const read = manifest.safeParse(stored).data
  if (!read) throw new HoldfastError('damaged', `${path} is damaged. Use another backup.`)
  return read
}
