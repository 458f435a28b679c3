import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { BRIEF_FILE, isCountersignature, parseManifest, strangersAmong } from './manifest.ts'
import type { BriefFiles } from './store.ts'
import { readIfFile } from './verify.ts'

/** Refuses a folder that holds anything but an earlier brief. Returns the files that that one lists. */
export function requireOwnFolder(out: string): string[] {
  if (!existsSync(out)) return []
  const names = readdirSync(out)
  const manifest = parseManifest(String(readIfFile(join(out, BRIEF_FILE)) ?? ''))
  const listed = manifest?.files ?? new Map()
  const [stranger] =
    !manifest && names.includes(BRIEF_FILE) ? [BRIEF_FILE] : strangersAmong(names, listed.keys())
  if (!stranger) return names.filter((name) => listed.has(name))
  throw new HoldfastError(
    'bad-input',
    isCountersignature(stranger)
      ? `${out} holds a countersigned brief, and the vault has no copy of the countersignature. Choose another folder.`
      : `${out} holds other files, such as ${stranger}. A brief vouches for its whole folder, so it needs one of its own.`,
  )
}

export function writeFolder(out: string, files: BriefFiles): void {
  // An earlier brief's evidence must not stay beside an anonymous one.
  // Its PDF goes first: Windows won't remove one that is open, and the rest should then stay whole.
  const isPdf = (name: string): number => Number(name.endsWith('.pdf'))
  for (const name of requireOwnFolder(out).sort((a, b) => isPdf(b) - isPdf(a))) rmSync(join(out, name))
  mkdirSync(out, { recursive: true })
  for (const [name, content] of files) writeFileAtomically(join(out, name), content)
}
