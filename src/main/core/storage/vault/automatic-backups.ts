import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { toFailure } from '#core/lib/errors/failure.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Vault } from '../database/database.ts'
import { writeBackup } from './backup-folder.ts'
import { BACKUP_MANIFEST } from './files.ts'

const NAME = /^backup-of-format-\d+$/

/**
 * The caller holds the migration's lock. A backup left by an interrupted migration is replaced, since the vault may
 * have changed since.
 */
export function backUpBeforeMigration(vault: Vault, format: number, now: Date): void {
  const out = join(vault.folder, `backup-of-format-${format}`)
  try {
    remove(out)
    backUpOrRescue(vault, out, now)
  } catch (error) {
    rmSync(out, { recursive: true, force: true })
    const { code, message } = toFailure(error)
    const context = `${vault.folder} is from an earlier Holdfast, and could not be backed up before its upgrade. Nothing was changed.`
    throw new HoldfastError(code, `${context} ${message}`)
  }
}

export function automaticBackups(folder: string): string[] {
  return foldersIn(folder).filter((backup) => existsSync(join(backup, BACKUP_MANIFEST)))
}

export function removeAutomaticBackups(folder: string): string[] {
  const backups = foldersIn(folder)
  backups.forEach(remove)
  return backups
}

function foldersIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => NAME.test(name))
    .map((name) => join(folder, name))
}

/** The manifest first, so that half a backup never passes for a whole one. */
function remove(backup: string): void {
  rmSync(join(backup, BACKUP_MANIFEST), { force: true })
  rmSync(backup, { recursive: true, force: true })
}

function backUpOrRescue(vault: Vault, out: string, now: Date): void {
  try {
    writeBackup(vault, out, now)
  } catch (error) {
    if (toFailure(error).code !== 'damaged') throw error
    writeBackup(vault, out, now, { isRescue: true })
  }
}
