import { closeSync, existsSync, mkdirSync, openSync, readSync, rmSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { HoldfastError } from '#shared/api/result.ts'
import { partialBeside, renameDurably } from './partial.ts'
import { resolvePath } from './paths.ts'

export interface FileKind {
  noun: string
  /** How an earlier file of this kind starts, if one may be replaced. */
  replaces?: RegExp
}

/** The file named, or `name` inside the folder named. */
export function chooseFile(typed: string | undefined, name: string, { noun, replaces }: FileKind): string {
  const path = resolvePath(typed ?? '.')
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory() || /[\\/]$/.test(typed ?? '')
  const file = isFolder ? join(path, name.replace(/[^\p{L}\p{N}._-]+/gu, '-')) : path
  if (existsSync(file) && !replaces?.test(startOf(file, 200).toString())) {
    const cause = replaces ? `exists and is not ${noun}` : 'exists'
    throw new HoldfastError('bad-input', `${file} ${cause}. Choose another name.`)
  }
  mkdirSync(dirname(file), { recursive: true })
  return file
}

export function startOf(file: string, length: number): Buffer {
  if (!statSync(file).isFile()) throw new HoldfastError('bad-input', `${file} is not a file.`)
  const descriptor = openSync(file, 'r')
  try {
    const bytes = Buffer.alloc(length)
    return bytes.subarray(0, readSync(descriptor, bytes))
  } finally {
    closeSync(descriptor)
  }
}

/** The file takes its name only once it is whole and `onWhole` has returned, so a cancel leaves nothing. */
export async function streamToFile(
  file: string,
  chunks: AsyncIterable<Uint8Array> | Iterable<string>,
  onWhole: () => void = () => {},
): Promise<void> {
  const partial = partialBeside(file)
  try {
    await writeFile(partial, chunks, { mode: 0o600, flush: true })
    onWhole()
    renameDurably(partial, file)
  } catch (error) {
    rmSync(partial, { force: true })
    throw error
  }
}
