import { randomBytes, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { toFailure } from '#core/lib/errors/failure.ts'
import { tryLock } from '#core/lib/files/folder-lock.ts'
import { namesIn } from '#core/lib/files/names-in.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { recordEvent, type VaultEvents } from '../chain/events.ts'
import { type Db, openDatabase, type Vault, vaultGone } from '../database/database.ts'
import { formatOf, MIGRATIONS, migrate } from '../database/migrate.ts'
import { automaticBackups, backUpBeforeMigration } from './automatic-backups.ts'
import { BACKUP_MANIFEST, DATABASE_FILE, KEY_FILE } from './files.ts'
import { type Keys, readKeys, unwrapKey, wrapKey, writeKeys } from './key-file.ts'
import { createOwner } from './owner.ts'
import { refuseIfGuessable } from './passphrase-strength.ts'
import { newRecoveryKey, recoverySecret } from './recovery-key.ts'

// As long as another process may need to back up and migrate a large vault.
const MIGRATION_PATIENCE_MS = 600_000

type Clock = () => Date

export async function createVault(
  folder: string,
  owner: string,
  passphrase: string,
  clock: Clock,
): Promise<{ vault: Vault; recoveryKey: string }> {
  await refuseIfGuessable(passphrase)
  const key = randomBytes(32)
  const recoveryKey = newRecoveryKey()
  // One after the other: each derivation takes 128 MB.
  const keys: Keys = {
    kind: 'wrapped',
    passphrase: await wrapKey(key, passphrase),
    recovery: await wrapKey(key, recoverySecret(recoveryKey)),
  }
  return { vault: foundVault(folder, owner, key, keys, clock), recoveryKey }
}

/** A vault for examples. Its key lies beside it, so it asks for no passphrase and protects nothing. */
export function createDemoVault(folder: string, owner: string, clock: Clock): Vault {
  const key = randomBytes(32)
  return foundVault(folder, owner, key, { kind: 'demo', key: key.toString('base64') }, clock)
}

export async function unlockVault(folder: string, passphrase: string, clock: Clock): Promise<Vault> {
  return openVault(folder, await keyFromPassphrase(folder, passphrase), clock)
}

export async function recoverVault(
  folder: string,
  recoveryKey: string,
  passphrase: string,
  clock: Clock,
): Promise<Vault> {
  const vault = openVault(folder, await keyFromRecoveryKey(folder, recoveryKey), clock)
  try {
    await setPassphrase(vault, passphrase, 'recovery-key')
    return vault
  } catch (error) {
    vault.db.close()
    throw error
  }
}

export async function changePassphrase(vault: Vault, current: string, next: string): Promise<void> {
  const before = wrappedKeys(vault.folder)
  await keyFromPassphrase(vault.folder, current)
  await setPassphrase(vault, next, 'passphrase', before)
}

/** The old recovery key stops working, except in backups that were made before. */
export async function replaceRecoveryKey(
  vault: Vault,
  passphrase: string,
  confirmed: boolean,
): Promise<string> {
  const before = wrappedKeys(vault.folder)
  await keyFromPassphrase(vault.folder, passphrase)
  const recoveryKey = newRecoveryKey()
  const recovery = await wrapKey(vault.key, recoverySecret(recoveryKey))
  vault.db.write((tx) => {
    const keys = wrappedKeys(vault.folder)
    if (keys.recovery.salt !== before.recovery.salt)
      throw new HoldfastError(
        'blocked',
        'Another window or command has just replaced the recovery key. That key stands.',
      )
    recordEvent(tx, 'recovery-key', { confirmed })
    for (const folder of [...automaticBackups(vault.folder), vault.folder])
      writeKeys(folder, { ...keys, recovery })
  })
  return recoveryKey
}

export function openVault(folder: string, key: Buffer, clock: Clock): Vault {
  const file = join(folder, DATABASE_FILE)
  if (!existsSync(file) && existsSync(join(folder, BACKUP_MANIFEST)))
    throw new HoldfastError('bad-input', `${folder} is a backup. Restore it to a new folder, and open that.`)
  if (!existsSync(folder)) throw vaultGone(folder)
  if (!existsSync(file)) throw new HoldfastError('damaged', `${file} is missing. Restore it from a backup.`)
  const empty = new HoldfastError('damaged', `${file} is empty. Restore it from a backup.`)
  // SQLite would take it for a new database, and delete the log beside it.
  if (statSync(file).size === 0) throw empty
  let db: Db | undefined
  try {
    db = openDatabase(file, key, clock)
    if (formatOf(db) === 0) throw empty
    upgrade({ folder, key, db }, clock)
    return { folder, key, db }
  } catch (error) {
    db?.close()
    if (error instanceof HoldfastError || toFailure(error).code !== 'damaged') throw error
    const [automatic] = automaticBackups(folder)
    throw new HoldfastError(
      'damaged',
      `The vault's database is damaged, too badly to open, or ${KEY_FILE} is another vault's. Nothing was deleted. Restore your newest backup into a new folder${automatic ? `, or else ${automatic}` : ''}.`,
    )
  }
}

function upgrade(vault: Vault, clock: Clock): void {
  const { db, folder } = vault
  const isOld = (): boolean => formatOf(db) < MIGRATIONS.length
  const release = isOld() ? tryLock(folder, 'migration', MIGRATION_PATIENCE_MS) : () => {}
  if (!release) throw new HoldfastError('storage', `Another program is upgrading ${folder}. Try again later.`)
  try {
    if (isOld()) backUpBeforeMigration(vault, formatOf(db), clock())
    migrate(db, folder)
  } finally {
    release()
  }
}

function foundVault(folder: string, owner: string, key: Buffer, keys: Keys, clock: Clock): Vault {
  claimFolder(folder)
  const db = openDatabase(join(folder, DATABASE_FILE), key, clock, true)
  try {
    migrate(db, folder)
    db.write((tx) => {
      recordEvent(tx, 'vault-created', { id: randomUUID() })
      createOwner(tx, owner)
    })
    // Written last: a folder is a vault only once it has its keys.
    writeKeys(folder, keys)
    return { folder, key, db }
  } catch (error) {
    db.close()
    rmSync(join(folder, DATABASE_FILE), { force: true })
    throw error
  }
}

export function claimFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const names = namesIn(folder).filter((name) => !name.startsWith('.'))
  if (names.includes(KEY_FILE) || names.includes(DATABASE_FILE)) {
    throw new HoldfastError(
      'bad-input',
      `${folder} already holds a vault. Unlock it, or choose another folder.`,
    )
  }
  if (names.length > 0) {
    throw new HoldfastError(
      'bad-input',
      `${folder} is not empty. A vault needs a new or empty folder of its own.`,
    )
  }
}

export async function keyFromPassphrase(folder: string, passphrase: string): Promise<Buffer> {
  const keys = readKeys(folder)
  if (keys.kind === 'demo') return Buffer.from(keys.key, 'base64')
  const key = await unwrapKey(keys.passphrase, passphrase)
  if (!key)
    throw new HoldfastError('wrong-passphrase', `Wrong passphrase for ${folder}. Nothing was changed.`)
  return key
}

export async function keyFromRecoveryKey(folder: string, recoveryKey: string): Promise<Buffer> {
  const key = await unwrapKey(wrappedKeys(folder).recovery, recoverySecret(recoveryKey))
  if (key) return key
  throw new HoldfastError(
    'wrong-passphrase',
    `That is not the recovery key of ${folder}. Nothing was changed.`,
  )
}

function wrappedKeys(folder: string): Extract<Keys, { kind: 'wrapped' }> {
  const keys = readKeys(folder)
  if (keys.kind === 'wrapped') return keys
  throw new HoldfastError(
    'bad-input',
    `${folder} is a demo vault, which has no passphrase. Create a vault for real work.`,
  )
}

async function setPassphrase(
  vault: Vault,
  passphrase: string,
  by: VaultEvents['passphrase-changed']['by'],
  before = wrappedKeys(vault.folder),
): Promise<void> {
  await refuseIfGuessable(passphrase)
  const wrapped = await wrapKey(vault.key, passphrase)
  vault.db.write((tx) => {
    if (wrappedKeys(vault.folder).passphrase.salt !== before.passphrase.salt)
      throw new HoldfastError(
        'blocked',
        'Another window or command has just changed the passphrase. That change stands, and this one was not made.',
      )
    recordEvent(tx, 'passphrase-changed', { by })
    const keys = { ...wrappedKeys(vault.folder), passphrase: wrapped }
    // An automatic backup's key file would otherwise let the old passphrase in.
    for (const folder of [...automaticBackups(vault.folder), vault.folder]) writeKeys(folder, keys)
  })
}
