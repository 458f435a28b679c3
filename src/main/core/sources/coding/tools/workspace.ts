import { existsSync, lstatSync, readlinkSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import {
  foldersOf,
  isSameFile,
  matching,
  readInside,
  type Tree,
  type TreeFile,
  walk,
} from '#core/lib/patches/tree.ts'
import type { LoadedCodingTask } from '../loaded-task.ts'

/** The files of a workspace in which a model is working. */
export interface Snapshots {
  /** Reads only what has changed since the last one. */
  take(): Tree
  /** A file that the model wrote by hand is read again whatever its times, and is never crowded out. */
  markEdited(path: string): void
}

const NEVER_IN_A_PATCH = ['.git/', 'node_modules/', '__pycache__/', '.pytest_cache/', '.DS_Store']
const MOST_NEW_FILES = 2000
const MOST_CHANGED_BYTES = 16 * 2 ** 20
const OMITTED: TreeFile = { content: Buffer.of(0), executable: false, isOmitted: true }
// Past the limit, this many more files are named in the patch, so that the trace says what is missing.
const MOST_NAMED = 20

export function snapshotsOf(folder: string, { coding, repo }: LoadedCodingTask): Snapshots {
  const outputs = (coding.prepare?.outputs ?? []).map((output) => `/${output}`)
  const isIgnored = matching([
    ...String(repo.get('.gitignore')?.content ?? '').split(/\r?\n/),
    ...NEVER_IN_A_PATCH,
    ...outputs,
    ...(coding.kind === 'reconstruction' ? [] : coding.report),
    ...coding.ignore,
  ])
  // As in Git, a file that the repository holds is never ignored.
  const tracked = new Set(
    [...repo.keys()].flatMap((path) => [path, ...foldersOf(path).map((each) => `${each}/`)]),
  )
  const known = new Map<string, { stamp: string; entry: TreeFile }>()
  const edited = new Set<string>()
  const isSkipped = (path: string): boolean =>
    !tracked.has(path) &&
    (isIgnored(path) || (path.endsWith('/') && existsSync(join(folder, path, 'pyvenv.cfg'))))
  return {
    take() {
      const tree: Tree = new Map()
      let room = MOST_CHANGED_BYTES
      let added = 0
      for (const { path, isLink } of walk(folder, isSkipped)) {
        const original = repo.get(path)
        if (!original && !edited.has(path) && ++added > MOST_NEW_FILES) {
          if (added <= MOST_NEW_FILES + MOST_NAMED) tree.set(path, OMITTED)
          continue
        }
        const stats = statsOf(join(folder, path))
        if (!stats) continue
        const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`
        const cached = known.get(path)
        const read =
          cached?.stamp === stamp
            ? cached.entry
            : isLink
              ? linkAt(join(folder, path))
              : readInside(folder, path, Math.max(room, original?.content.length ?? 0))
        const isSame = original !== undefined && isSameFile(original, read ?? undefined)
        const entry = isSame ? original : read && read.content.length <= room ? read : OMITTED
        if (!isSame) room -= entry.content.length
        if (entry !== OMITTED) known.set(path, { stamp, entry })
        tree.set(path, entry)
      }
      return tree
    },
    markEdited(path) {
      known.delete(path)
      edited.add(path)
    },
  }
}

function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(file)
  } catch {
    return undefined
  }
}

function linkAt(file: string): TreeFile | null {
  try {
    return { content: readlinkSync(file, 'buffer'), executable: false, isLink: true }
  } catch {
    return null
  }
}
