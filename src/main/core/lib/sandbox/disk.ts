import { lstatSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { walk } from '../patches/tree.ts'

const LEAST_FILE_BYTES = 4096
const SPARE_BYTES = 2 ** 20
// Others may free space on the same disk while a command fills it.
const MEASURE_EVERY_MS = 5000

/**
 * Meters the files written to some folders from now on. Each command begins a watch, which says whether they have passed
 * its limit. It walks the folders only when the disk's free space says that they may have.
 */
export function diskMeter(folders: [string, ...string[]]): (limitBytes: number) => () => boolean {
  const since = Date.now() - 20
  const freeBytes = (): number => {
    const { bavail, bsize } = statfsSync(folders[0])
    return bavail * bsize
  }
  let last = { written: 0, free: freeBytes(), at: since }
  const measure = (): number => {
    last = {
      free: freeBytes(),
      written: folders.reduce((sum, folder) => sum + writtenIn(folder, since), 0),
      at: Date.now(),
    }
    return last.written
  }
  return (limitBytes) => {
    // A command that was stopped wrote on after it was last measured. The next may run, to clear up, but not add to that.
    const most = last.written > limitBytes ? Math.max(limitBytes, measure() + SPARE_BYTES) : limitBytes
    return () =>
      (last.free - freeBytes() > most - last.written || Date.now() - last.at >= MEASURE_EVERY_MS) &&
      measure() > most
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
