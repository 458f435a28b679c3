import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { KEY_FILE } from '#core/storage/vault/files.ts'

// The only readable thing that Holdfast keeps outside a vault: the paths of the last few.
const FILE = 'recent-vaults.json'
const KEPT = 6

export function recentVaults(settingsFolder: string): string[] {
  return listed(settingsFolder).filter((folder) => existsSync(join(folder, KEY_FILE)))
}

export function rememberVault(settingsFolder: string, vault: string): void {
  const folders = [...new Set([vault, ...listed(settingsFolder)])].slice(0, KEPT)
  try {
    mkdirSync(settingsFolder, { recursive: true })
    writeFileAtomically(join(settingsFolder, FILE), JSON.stringify(folders), 0o600)
  } catch {
    // A read-only home folder is no reason to keep a vault shut.
  }
}

function listed(settingsFolder: string): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(readFileSync(join(settingsFolder, FILE), 'utf8')))
  } catch {
    return []
  }
}
