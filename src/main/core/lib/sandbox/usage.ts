import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, readlinkSync, statfsSync } from 'node:fs'

export interface ResourceUsage {
  pids: number[]
  bytes: number
}

const TMPFS = 0x01021994
const HAS_CHILDREN = existsSync(`/proc/self/task/${process.pid}/children`)

/** A process with all its descendants, and the memory that they hold together. Counting stops past `most`. */
export function usageOf(root: number, most: number): ResourceUsage {
  return HAS_CHILDREN ? fromProc(root, most) : fromPs(root)
}

function fromProc(root: number, most: number): ResourceUsage {
  const pids = [root]
  let bytes = 0
  for (const pid of pids) {
    if (pids.length > most) break
    whileAlive(() => {
      // Mapped programs and libraries are shared, and the system can drop them.
      const held = readFileSync(`/proc/${pid}/status`, 'latin1').matchAll(
        /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm,
      )
      for (const [, kilobytes] of held) bytes += Number(kilobytes) * 1024
      for (const thread of readdirSync(`/proc/${pid}/task`)) {
        const children = readFileSync(`/proc/${pid}/task/${thread}/children`, 'latin1').match(/\d+/g) ?? []
        pids.push(...children.map(Number))
      }
    })
  }
  // Each hidden folder is an empty one in memory, which a command could fill.
  whileAlive(() => {
    const inside = `/proc/${pids.at(-1)}`
    if (readlinkSync(`${inside}/ns/mnt`) === readlinkSync('/proc/self/ns/mnt')) return
    for (const [, point] of readFileSync(`${inside}/mounts`, 'latin1').matchAll(
      /^\S+ (\/[^\s/]+) tmpfs rw/gm,
    )) {
      const { type, blocks, bfree, bsize } = statfsSync(`${inside}/root${point}`)
      if (type === TMPFS) bytes += (blocks - bfree) * bsize
    }
  })
  return { pids, bytes }
}

function whileAlive(read: () => void): void {
  try {
    read()
  } catch {
    // It ended while it was being read, and holds nothing now.
  }
}

function fromPs(root: number): ResourceUsage {
  // Where it fails, as it may on a loaded machine, the next look is a moment away.
  const table = (spawnSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'latin1' }).stdout ?? '')
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number) as [pid: number, parent: number, kilobytes: number])
  const usage = { pids: [root], bytes: 0 }
  for (const pid of usage.pids) {
    for (const [child, parent, kilobytes] of table) {
      if (parent === pid) usage.pids.push(child)
      if (child === pid) usage.bytes += kilobytes * 1024
    }
  }
  return usage
}
