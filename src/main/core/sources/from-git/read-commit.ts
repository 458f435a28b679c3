import { someOf } from '#core/benchmark/scoring/checks/code.ts'
import { MAX_FILE_BYTES, MAX_SNAPSHOT } from '#core/benchmark/tasks/task-files.ts'
import { fileWithMode, isPlainPath, type Tree } from '#core/lib/patches/tree.ts'
import { counted } from '#shared/text/display.ts'
import { type Git, openRepository, PARTIAL, refusal } from './git.ts'

export interface Commit {
  hash: string
  message: string
  /** That of the release before it, going by the tags. */
  version: string
  before: Tree
  after: Tree
  warnings: string[]
}

interface Listed {
  mode: string
  object: string
  bytes: number
}
type Listing = Map<string, Listed>

const NOT_FILES = { '120000': 'link', '160000': 'submodule' }

/** The files on both sides of a commit. Given a folder inside a repository, it reads only that folder.
 * With `unchanged`, both sides are the commit's own files. */
export async function readCommit(
  folder: string,
  revision: string,
  signal: AbortSignal,
  { unchanged = false } = {},
): Promise<Commit> {
  const git = await openRepository(folder, signal)
  const resolve = (name: string, otherwise: string): Promise<string> =>
    git(['rev-parse', '--verify', '--end-of-options', name]).then(
      (found) => String(found).trim(),
      (error: unknown) => Promise.reject(signal.aborted ? error : refusal(otherwise)),
    )
  const unknown = `${folder} has no commit "${revision}".`
  const hash = await resolve(`${await resolve(revision, unknown)}^{commit}`, unknown)
  const [header = '', ...body] = String(await git(['cat-file', 'commit', hash])).split('\n\n')
  const [parent, ...merged] = unchanged
    ? [hash]
    : [...header.matchAll(/^parent (\w+)$/gm)].map((match) => match[1])
  if (!parent) throw refusal(`${revision} is a root commit, so there is no earlier state to start from.`)
  await resolve(
    `${parent}^{commit}`,
    `This clone is too shallow to hold the parent of ${revision}. Run "git fetch --deepen 1" in it.`,
  )
  const before = await list(git, parent)
  const after = await list(git, hash)
  const leftOut = dropOtherKinds(before, after)
  const contents = await readObjects(git, [...before.values(), ...after.values()])
  const treeOf = (listing: Listing): Tree =>
    new Map(
      [...listing].map(([path, { mode, object }]) => [
        path,
        fileWithMode(contents.get(object) as Buffer, mode),
      ]),
    )
  const asMerge =
    merged.length > 0 ? ['It is a merge, so the fix is all that it adds to its first parent.'] : []
  return {
    hash,
    message: body.join('\n\n').trim(),
    version:
      /\d+(\.\d+)+/.exec(String(await git(['describe', '--tags', '--abbrev=0', '--always', parent])))?.[0] ??
      '0.0.0',
    before: treeOf(before),
    after: treeOf(after),
    warnings: [...asMerge, ...leftOut],
  }
}

async function list(git: Git, commit: string): Promise<Listing> {
  const listing: Listing = new Map()
  for (const line of String(await git(['ls-tree', '-r', '-l', '-z', commit])).split('\0')) {
    const [, mode, object = '', size, path = ''] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? []
    if (!mode) continue
    if (!isPlainPath(path) || /\uFFFD|(^|\/)\.git(\/|$)/i.test(path))
      throw refusal(`The commit holds ${someOf([path])}, which can't be a path in a workspace.`)
    const bytes = Number(size) || 0
    if (bytes > MAX_FILE_BYTES)
      throw refusal(`${path} is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MB for a task's file.`)
    listing.set(path, { mode, object, bytes })
  }
  if (
    listing.size > MAX_SNAPSHOT.files ||
    listing.values().reduce((sum, { bytes }) => sum + bytes, 0) > MAX_SNAPSHOT.bytes
  )
    throw refusal(
      `The commit is over a task's limit of ${counted(MAX_SNAPSHOT.files, 'file')} or ${MAX_SNAPSHOT.bytes / 2 ** 30} GB. Name a folder inside the repository instead.`,
    )
  return listing
}

/** A snapshot holds regular files only, though a fix may make a link. Returns a warning for each kind that it took out. */
function dropOtherKinds(before: Listing, after: Listing): string[] {
  return Object.entries(NOT_FILES).flatMap(([mode, noun]) => {
    const paths = [
      ...new Set([...before, ...after].flatMap(([path, each]) => (each.mode === mode ? [path] : []))),
    ]
    const changed = paths.filter((path) => before.get(path)?.object !== after.get(path)?.object)
    if (changed.length > 0 && noun === 'submodule')
      throw refusal(`The commit changes the submodule ${someOf(changed)}, which a model's patch can't do.`)
    const old = paths.filter((path) => before.get(path)?.mode === mode)
    for (const path of old)
      for (const listing of changed.includes(path) ? [before] : [before, after]) listing.delete(path)
    return old.length > 0 ? [`Left ${counted(old.length, noun)} out of the snapshot: ${someOf(old)}.`] : []
  })
}

async function readObjects(git: Git, files: Listed[]): Promise<Map<string, Buffer>> {
  const objects = [...new Set(files.map(({ object }) => object))]
  const output = await git(['cat-file', '--batch'], objects.map((object) => `${object}\n`).join(''))
  const contents = new Map<string, Buffer>()
  let at = 0
  for (const object of objects) {
    const start = output.indexOf('\n', at) + 1
    const size = Number(output.toString('latin1', at, start).split(' ')[2])
    if (Number.isNaN(size)) throw refusal(PARTIAL)
    contents.set(object, output.subarray(start, start + size))
    at = start + size + 1
  }
  return contents
}
