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
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, sep } from 'node:path'
import ignore from 'ignore'

export interface TreeFile {
  content: Buffer
  executable: boolean
  /** Its content is then the path that it leads to. */
  isLink?: true
  /** Its content could not be carried, and a patch says only that it changed. */
  isOmitted?: true
}

/** Files and links by their relative path. */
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

/** Only into a folder where no code has run. Links are made last, so that no file is written through one. */
export function writeTree(folder: string, tree: Iterable<[string, TreeFile]>): void {
  const made = new Set<string>()
  const links: [target: string, file: string][] = []
  for (const [path, { content, executable, isLink }] of tree) {
    const file = join(folder, path)
    if (!made.has(dirname(file))) mkdirSync(dirname(file), { recursive: true })
    made.add(dirname(file))
    if (isLink) links.push([String(content), file])
    else writeFileSync(file, content, { mode: executable ? 0o755 : 0o644 })
  }
  for (const [target, file] of links) symlinkSync(target, file)
}

const MOST_HOPS = 40

/** Where a path ends once the tree's links are followed. `null` if it leaves the tree on the way, or loops. */
export function resolveIn(tree: Tree, path: string): string | null {
  const reached: string[] = []
  const ahead = path.split('/')
  for (let hops = 0; ahead.length > 0; ) {
    const name = ahead.shift() as string
    if (name === '..' && reached.pop() === undefined) return null
    if (/^\.{0,2}$/.test(name)) continue
    const entry = tree.get([...reached, name].join('/'))
    if (!entry?.isLink) reached.push(name)
    else if (++hops > MOST_HOPS || /^\/|^$|\0/.test(String(entry.content)) || entry.content.length > 1000)
      return null
    else ahead.unshift(...String(entry.content).split('/'))
  }
  return reached.join('/')
}

export function isSameFile(one: TreeFile | undefined, other: TreeFile | undefined): boolean {
  return (
    one === other ||
    (one !== undefined &&
      other !== undefined &&
      modeOf(one) === modeOf(other) &&
      !one.isOmitted &&
      !other.isOmitted &&
      one.content.equals(other.content))
  )
}

/** As Git writes it. */
export function modeOf({ isLink, executable }: TreeFile): string {
  return isLink ? '120000' : executable ? '100755' : '100644'
}

export function fileWithMode(content: Buffer, mode: string): TreeFile {
  return { content, executable: mode === '100755', ...(mode === '120000' && { isLink: true }) }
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
