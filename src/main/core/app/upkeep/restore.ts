import { createHash } from 'node:crypto'
import { createReadStream, existsSync, rmSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { emptyAllBlocks } from '#core/benchmark/traces/blocks.ts'
import { countAgain } from '#core/benchmark/traces/counts.ts'
import { fillTraits } from '#core/benchmark/traces/fill-traits.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { recordEvent } from '#core/storage/chain/events.ts'
import { openDatabase } from '#core/storage/database/database.ts'
import { migrate } from '#core/storage/database/migrate.ts'
import { type BackupManifest, readManifest } from '#core/storage/vault/backup-folder.ts'
import { BACKUP_DATABASE, DATABASE_FILE, KEY_FILE } from '#core/storage/vault/files.ts'
import { type Keys, readKeys, wrapKey, writeKeys } from '#core/storage/vault/key-file.ts'
import { refuseIfGuessable } from '#core/storage/vault/passphrase-strength.ts'
import { claimFolder, keyFromPassphrase, keyFromRecoveryKey } from '#core/storage/vault/vault.ts'
import type { Reporter } from '#shared/api/events.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'

export interface Restoration {
  folder: string
  key: Buffer
  backedUpAt: string
  lacksRowsOf?: string[]
}

/** Makes a new vault from a backup. It never writes over one, so even a damaged vault stays as it is. */
export async function restoreBackup(
  params: Params<'vault.restore'>,
  clock: () => Date,
  reporter: Reporter,
): Promise<Restoration> {
  const backup = resolvePath(params.backup)
  const folder = resolvePath(params.vault)
  const manifest = readManifest(backup)
  for (const name of [KEY_FILE, BACKUP_DATABASE])
    if (!existsSync(join(backup, name)))
      throw new HoldfastError('damaged', `${join(backup, name)} is missing. Use another backup.`)
  const file = join(folder, DATABASE_FILE)
  if (existsSync(file) || existsSync(join(folder, KEY_FILE)))
    throw new HoldfastError(
      'bad-input',
      `${folder} holds a vault, which a restore never replaces. Name a new folder.`,
    )
  const { createdAt: backedUpAt, lacksRowsOf } = manifest
  const made = { backedUpAt, ...(lacksRowsOf && { lacksRowsOf }) }
  const { key, keys } = await keysFor(backup, params)
  claimFolder(folder)
  // Created apart, so that a failure below removes only a file of this restore's making.
  await writeFile(file, '', { flag: 'wx', mode: 0o600 })
  try {
    await writeFile(file, verified(join(backup, BACKUP_DATABASE), manifest, reporter), { flush: true })
    const db = openDatabase(file, key, clock)
    try {
      migrate(db, backup)
      fillTraits(db)
      db.write((tx) => {
        // A rescued backup may lack rows, of these summaries or of what they sum up.
        emptyAllBlocks(tx)
        countAgain(tx)
        recordEvent(tx, 'restored', made)
      })
    } finally {
      db.close()
    }
    writeKeys(folder, keys)
    return { folder, key, ...made }
  } catch (error) {
    for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true })
    throw error
  }
}

async function keysFor(
  backup: string,
  { passphrase, recoveryKey }: Params<'vault.restore'>,
): Promise<{ key: Buffer; keys: Keys }> {
  const keys = readKeys(backup)
  if (recoveryKey === undefined || keys.kind === 'demo')
    return { keys, key: await keyFromPassphrase(backup, passphrase) }
  if (!passphrase) throw new HoldfastError('bad-input', 'Give the restored vault a new passphrase.')
  const key = await keyFromRecoveryKey(backup, recoveryKey)
  await refuseIfGuessable(passphrase)
  return { key, keys: { ...keys, passphrase: await wrapKey(key, passphrase) } }
}

async function* verified(file: string, manifest: BackupManifest, reporter: Reporter): AsyncGenerator<Buffer> {
  const hash = createHash('sha256')
  let done = 0
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) {
    reporter.progress({ label: 'Copying the backup', done, total: manifest.bytes })
    hash.update(chunk)
    done += chunk.length
    yield chunk
  }
  if (hash.digest('hex') === manifest.sha256) return
  const cause = done < manifest.bytes ? `is cut short, at ${done} of ${manifest.bytes} bytes` : 'is damaged'
  throw new HoldfastError('damaged', `${file} ${cause}. Nothing was restored; use another backup.`)
}
