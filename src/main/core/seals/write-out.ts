import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { HoldfastError } from '#shared/result.ts'
import { resolvePath } from '../paths.ts'

/** Where a signed file goes: the file named, or `name`, which ends in `.KIND.json`, inside the folder named. */
export function outputFile(typed: string | undefined, name: string): string {
  const path = resolvePath(typed ?? '.')
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? join(path, name.replace(/[^\p{L}\p{N}._-]+/gu, '-'))
    : path
  mkdirSync(dirname(file), { recursive: true })
  // Only its own kind is replaced: a task in the clear must never take the name of a seal that is about to be sent.
  const kind = name.split('.').at(-2)
  const ownKind = new RegExp(`^\\{\\s*"format": "holdfast-${kind}-`)
  if (existsSync(file) && !ownKind.test(readFileSync(file, 'latin1').slice(0, 100))) {
    throw new HoldfastError(
      'bad-input',
      `${file} exists and is not ${kind === 'attestation' ? 'an' : 'a'} ${kind}. Choose another name.`,
    )
  }
  return file
}
