import { existsSync, readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { toFailure } from '#core/lib/errors/failure.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { recordEvent } from '#core/storage/chain/events.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { type BackupManifest, writeBackup } from '#core/storage/vault/backup-folder.ts'
import { BACKUP_MANIFEST } from '#core/storage/vault/files.ts'
import { readKeys } from '#core/storage/vault/key-file.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Backup } from '#shared/api/upkeep.ts'

/** Of a damaged vault it writes what can still be read, under another name, and that counts as no backup. */
export function backUp(job: Job, params: Params<'vault.backUp'>): Backup {
  try {
    return write(job, resolvePath(params.out), false)
  } catch (error) {
    if (toFailure(error).code !== 'damaged') throw error
    return write(job, resolvePath(params.out), true)
  }
}

function write(job: Job, parent: string, isRescue: boolean): Backup {
  const { vault } = job
  const out = chooseFolder(parent, vault.folder, isRescue ? 'rescue' : 'backup', job.clock())
  let written: BackupManifest
  try {
    written = writeBackup(vault, out, job.clock(), { reporter: job, isRescue })
  } catch (error) {
    const { code, message } = toFailure(error)
    throw code === 'storage' ? new HoldfastError(code, `No backup was written to ${out}. ${message}`) : error
  }
  const { createdAt, bytes, chainHead, lacksRowsOf } = written
  try {
    if (!isRescue) vault.db.write((tx) => recordEvent(tx, 'backed-up', { out, createdAt }))
  } catch (error) {
    // A vault on a full or failing disk is the one that most needs its backup.
    if (toFailure(error).code !== 'storage') throw error
  }
  return { out, createdAt, bytes, chainHead, protected: readKeys(out).kind === 'wrapped', lacksRowsOf }
}

/** Each backup gets a dated folder of its own, so that none replaces another. */
function chooseFolder(parent: string, vault: string, kind: string, now: Date): string {
  if (!/^\.\.($|[\\/])|^[a-z]:|^\\\\/i.test(relative(vault, parent)))
    throw new HoldfastError(
      'bad-input',
      `${parent} is inside the vault. Keep a backup apart, best on another drive.`,
    )
  if (existsSync(join(parent, BACKUP_MANIFEST)))
    throw new HoldfastError('bad-input', `${parent} is itself a backup. Name the folder that holds it.`)
  const stem = `holdfast-${kind}-${now.toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '')}`
  const taken = existsSync(parent) ? readdirSync(parent) : []
  let name = stem
  for (let number = 2; taken.includes(name); number++) name = `${stem}-${number}`
  return join(parent, name)
}
