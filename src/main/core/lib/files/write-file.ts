import { rmSync, writeFileSync } from 'node:fs'
import { partialBeside, renameDurably } from './partial.ts'

/** Replaces a file so that a crash leaves the old content or the new, never a mix. */
export function writeFileAtomically(path: string, content: string | Uint8Array, mode = 0o644): void {
  const partial = partialBeside(path)
  try {
    writeFileSync(partial, content, { mode, flush: true })
    renameDurably(partial, path)
  } catch (error) {
    rmSync(partial, { force: true })
    throw error
  }
}
