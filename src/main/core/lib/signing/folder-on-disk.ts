import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { HoldfastError } from '#shared/api/result.ts'
import { decodeText } from '../documents/decode.ts'
import { megabytes } from '../documents/limits.ts'
import { writeFileAtomically } from '../files/write-file.ts'
import {
  type FolderFormat,
  type FolderReader,
  SIGNERS_FILE,
  signatureFileOf,
  strangersAmong,
} from './signed-folder.ts'
import { allowedSigners } from './ssh-format.ts'
import { signMessage } from './ssh-signature.ts'

export type FolderFiles = Map<string, string | Buffer>

/** `signedText` must list `principal`, and the hash of each file in `beside`. */
export function signFolder(
  format: FolderFormat,
  { seed, publicKey, principal }: { seed: Buffer; publicKey: string; principal: string },
  signedText: string,
  beside: FolderFiles,
): FolderFiles {
  return new Map([
    [format.signedFile, signedText],
    [signatureFileOf(format), signMessage(seed, format.namespace, Buffer.from(signedText))],
    [SIGNERS_FILE, allowedSigners(principal, format.namespace, publicKey)],
    ...beside,
  ])
}

export function readIfFile(path: string, maxBytes = Number.POSITIVE_INFINITY): Buffer<ArrayBuffer> | null {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isFile()) return null
  if (stats.size > maxBytes)
    throw new HoldfastError('bad-input', `${path} is larger than the limit of ${megabytes(maxBytes)}.`)
  return readFileSync(path)
}

export function folderOnDisk(folder: string, maxBytes?: number): FolderReader {
  return { names: readdirSync(folder), read: async (name) => readIfFile(join(folder, name), maxBytes) }
}

/** Refuses a folder that holds anything but an earlier one of this format. Returns the files that that one lists. */
export function requireOwnFolder(format: FolderFormat, out: string): string[] {
  if (!existsSync(out)) return []
  const { kind, signedFile } = format
  const names = readdirSync(out)
  const earlier = readIfFile(join(out, signedFile))
  const manifest = earlier && format.readManifest(decodeText(earlier))
  const listed = manifest?.files ?? new Map()
  const [stranger] =
    !manifest && names.includes(signedFile) ? [signedFile] : strangersAmong(format, names, listed.keys())
  if (!stranger) return names.filter((name) => listed.has(name))
  throw new HoldfastError(
    'bad-input',
    format.mayFollow?.(stranger)
      ? `${out} holds a countersigned ${kind}, and the vault has no copy of the countersignature. Choose another folder.`
      : `${out} holds other files, such as ${stranger}. A ${kind} vouches for its whole folder, so it needs one of its own.`,
  )
}

export function writeFolder(format: FolderFormat, out: string, files: FolderFiles, mode?: number): void {
  // An earlier brief's evidence must not stay beside an anonymous one.
  // Its PDF goes first: Windows won't remove one that is open, and the rest should then stay whole.
  const isPdf = (name: string): number => Number(name.endsWith('.pdf'))
  for (const name of requireOwnFolder(format, out).sort((a, b) => isPdf(b) - isPdf(a)))
    rmSync(join(out, name))
  mkdirSync(out, { recursive: true })
  for (const [name, content] of files) writeFileAtomically(join(out, name), content, mode)
}
