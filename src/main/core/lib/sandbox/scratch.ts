import { chmodSync, lstatSync, mkdtempSync, readdirSync, realpathSync, renameSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { systemCode } from '../errors/failure.ts'
import { tryLock } from '../files/folder-lock.ts'

const PREFIX = 'holdfast-sandbox-'

/** A private folder for workspaces. Its lock tells a sweep that its process is alive. */
export function makeScratch(): { folder: string; remove(): void } {
  // It gets its name once it is locked, so that no sweep takes it for abandoned.
  const made = mkdtempSync(join(realpathSync(tmpdir()), 'holdfast-'))
  const release = tryLock(made, 'owner')
  const folder = made.replace(/holdfast-(\w+)$/, `${PREFIX}$1`)
  renameSync(made, folder)
  return {
    folder,
    remove() {
      removeFolder(folder)
      release?.()
    },
  }
}

/** Removes the workspaces that a crash left behind, because they hold tasks in the clear. */
export function sweepScratch(): void {
  for (const name of namesIn(tmpdir()).filter((each) => each.startsWith(PREFIX))) {
    const folder = join(tmpdir(), name)
    try {
      const stats = lstatSync(folder)
      const release = stats.isDirectory() && stats.uid === process.getuid?.() && tryLock(folder, 'owner')
      if (!release) continue
      removeFolder(folder)
      release()
    } catch {
      // Its owner, or another sweep, removed it first.
    }
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

/** Also where the code in it took its own permissions away. */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true })
  } catch {
    reopen(folder)
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}

function reopen(folder: string): void {
  try {
    chmodSync(folder, 0o700)
    for (const entry of readdirSync(folder, { withFileTypes: true }))
      if (entry.isDirectory()) reopen(join(folder, entry.name))
  } catch (error) {
    // Once its lock file is deleted, another process's sweep may be removing it too.
    if (systemCode(error) !== 'ENOENT') throw error
  }
}
