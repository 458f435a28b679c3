import { randomBytes } from 'node:crypto'
import { closeSync, fsyncSync, openSync, renameSync } from 'node:fs'
import { dirname } from 'node:path'

/** Where a file or folder is written until it is whole. */
export function partialBeside(path: string): string {
  return `${path}.${randomBytes(4).toString('hex')}.partial`
}

export function renameDurably(partial: string, path: string): void {
  renameSync(partial, path)
  // The rename is durable only once its folder is flushed, which Windows neither needs nor allows.
  if (process.platform === 'win32') return
  const folder = openSync(dirname(path), 'r')
  try {
    fsyncSync(folder)
  } finally {
    closeSync(folder)
  }
}
