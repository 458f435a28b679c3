import { lstatSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { walk } from '../patches/tree.ts'

const LEAST_FILE_BYTES = 4096
// Others may free space on the same disk while a command fills it.
const MEASURE_EVERY_MS = 5000

/**
 * Says whether the files written to some folders from now on pass a limit, and are still growing. It walks the folders
 * only when the disk's free space says that they may have.
 */
export function diskMeter(folders: [string, ...string[]]): (limitBytes: number) => boolean {
  const since = Date.now() - 20
  const freeBytes = (): number => {
    const { bavail, bsize } = statfsSync(folders[0])
    return bavail * bsize
  }
  let last = { written: 0, free: freeBytes(), at: since }
  return (limitBytes) => {
    const free = freeBytes()
    const used = last.free - free
    if (used <= Math.max(0, limitBytes - last.written) && Date.now() - last.at < MEASURE_EVERY_MS)
      return false
    const before = last.written
    last = {
      written: folders.reduce((sum, folder) => sum + writtenIn(folder, since), 0),
      free,
      at: Date.now(),
    }
    return last.written > Math.max(limitBytes, before)
  }
}

function writtenIn(folder: string, since: number): number {
  let bytes = 0
  for (const { path } of walk(folder)) {
    try {
      const { ctimeMs, blocks } = lstatSync(join(folder, path))
      if (ctimeMs >= since) bytes += Math.max(LEAST_FILE_BYTES, blocks * 512)
    } catch {
      // The command has removed it meanwhile.
    }
  }
  return bytes
}
