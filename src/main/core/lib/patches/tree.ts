import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, sep } from 'node:path'
import ignore from 'ignore'

export interface TreeFile {
  content: Buffer
  executable: boolean
}

/** Regular files by their relative path. Links and devices are never part of one. */
export type Tree = Map<string, TreeFile>

export type PathTest = (path: string) => boolean

export function isPlainPath(path: string): boolean {
  const isName = (name: string): boolean => !/^\.{0,2}$|\0/.test(name) && Buffer.byteLength(name) <= 255
  return path.length <= 1000 && path.split('/').every(isName)
}

/** Patterns as in `.gitignore`. A folder is tested with a slash at its end. */
export function matching(patterns: string[]): PathTest {
  const rules = ignore({ allowRelativePaths: true }).add(patterns)
  return (path) => rules.ignores(path)
}

export function textEntry(text: string, executable = false): TreeFile {
  return { content: Buffer.from(text), executable }
}

/** The folders that lead to a path, outermost first. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

/** Only into a folder where no code has run, which therefore holds no links. */
export function writeTree(folder: string, tree: Iterable<[string, TreeFile]>): void {
  const made = new Set<string>()
  for (const [path, { content, executable }] of tree) {
    const file = join(folder, path)
    if (!made.has(dirname(file))) mkdirSync(dirname(file), { recursive: true })
    made.add(dirname(file))
    writeFileSync(file, content, { mode: executable ? 0o755 : 0o644 })
  }
}

/** The regular files and links under a folder, in order. Links are not followed. */
export function* walk(
  folder: string,
  skips: PathTest = () => false,
  under = '',
): Generator<{ path: string; isLink: boolean }> {
  for (const entry of entriesOf(join(folder, under)).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = under + entry.name
    if (!isPlainPath(path) || skips(entry.isDirectory() ? `${path}/` : path)) continue
    if (entry.isDirectory()) yield* walk(folder, skips, `${path}/`)
    else if (entry.isFile() || entry.isSymbolicLink()) yield { path, isLink: entry.isSymbolicLink() }
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return lstatSync(folder.replace(/[\\/]$/, '')).isDirectory()
      ? readdirSync(folder, { withFileTypes: true })
      : []
  } catch {
    // Code in the workspace may have removed it, or taken its permissions away.
    return []
  }
}

/**
 * Reads a file that untrusted code may have replaced with a link or a pipe.
 * `null` unless it is a regular file inside the folder, of at most `limit` bytes.
 */
export function readInside(folder: string, path: string, limit: number): TreeFile | null {
  let descriptor: number | undefined
  try {
    const real = realpathSync(join(folder, path))
    if (!real.startsWith(folder + sep)) return null
    descriptor = openSync(real, constants.O_RDONLY | constants.O_NONBLOCK)
    // An agent is still at work while its files are read, so the path may have become a link since it was resolved.
    if (process.platform === 'linux' && readlinkSync(`/proc/self/fd/${descriptor}`) !== real) return null
    const stats = fstatSync(descriptor)
    if (!stats.isFile() || stats.size > limit) return null
    const content = Buffer.alloc(stats.size)
    readSync(descriptor, content)
    return { content, executable: (stats.mode & 0o100) !== 0 }
  } catch {
    return null
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

/** Whether a path is one of the folders, or inside one. */
export function isWithin(path: string, folders: string[] = []): boolean {
  return folders.some((folder) => `${path}/`.startsWith(`${folder}/`))
}
