import { someOf } from '#core/benchmark/scoring/checks/code.ts'
import { diffTrees } from '#core/lib/patches/patch.ts'
import type { Tree } from '#core/lib/patches/tree.ts'
import { isSameFile } from '#core/lib/patches/tree.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'
import { DROPPED_AS, protectionOf } from '../coding/protected.ts'
import type { Ecosystem } from './ecosystems/ecosystem.ts'
import { changesProduct, withoutProductChanges } from './manifest.ts'
import type { Commit } from './read-commit.ts'

export interface Separated {
  repo: Tree
  hidden: Tree
  patch: string
  /** The protected paths that the fix changes, and so a model may. */
  deliver: string[]
  warnings: string[]
}

/** Where tests and their data also lie, beyond the paths that every task protects. */
export const MORE_TESTS: string[] = [
  'test.js',
  'test.[cm]js',
  'test.ts',
  'tests.py',
  'test-*.js',
  'test-*.[cm]js',
  '*-test.*',
  'testdata/',
  '__fixtures__/',
  '*.snap',
]

/** What grading would drop from a patch becomes the hidden tests, and the rest is the fix. */
export function separate(
  { before, after }: Commit,
  coding: RepositoryTask,
  ecosystem: Ecosystem | undefined,
): Separated {
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => !isSameFile(before.get(path), after.get(path)),
  )
  const protection = protectionOf(coding, before, new Map(), changed)
  const [repo, fixed, hidden]: [Tree, Tree, Tree] = [new Map(before), new Map(before), new Map()]
  const needsOthers =
    ecosystem !== undefined && ecosystem.dependencies(before) !== ecosystem.dependencies(after)
  const [removed, deliver]: [string[], string[]] = [[], []]
  const take = (tree: Tree, path: string): unknown => {
    const entry = after.get(path)
    return entry ? tree.set(path, entry) : tree.delete(path)
  }

  for (const path of changed) {
    const reason = protection(path)
    const isGiven = needsOthers && ecosystem.isManifest(path)
    const isSplit = isGiven && path.endsWith('package.json')
    const isOfFix =
      reason === DROPPED_AS.manifest &&
      (!isGiven || isSplit) &&
      changesProduct(path, before.get(path), after.get(path))
    if (isGiven) for (const tree of [repo, fixed]) take(tree, path)
    if (isSplit && isOfFix) repo.set(path, withoutProductChanges(before.get(path), after.get(path)))
    if (isOfFix) deliver.push(`/${path}`)
    if (isOfFix || !reason) take(fixed, path)
    else if (!after.has(path)) {
      for (const tree of [repo, fixed]) tree.delete(path)
      removed.push(path)
    } else if (!isGiven && !after.get(path)?.isLink) take(hidden, path)
  }

  const patch = diffTrees(repo, fixed)
  if (patch === '') {
    const others = [
      hidden.size > 0 && `tests and their settings (${someOf([...hidden.keys()])})`,
      needsOthers && 'dependencies',
    ].filter(Boolean)
    const what = others.length > 0 ? `only ${others.join(' and ')}` : 'no source file here'
    throw new HoldfastError(
      'blocked',
      `No task was made. The commit changes ${what}, so there is no fix to ask for.`,
    )
  }
  const pointers = [...repo].filter(([, { content }]) =>
    content.subarray(0, 60).includes('git-lfs.github.com/spec'),
  )
  const warnings = [
    needsOthers &&
      'The commit changes the dependencies. A model works offline, so the snapshot has the new manifest and lockfile, which may hint at the fix.',
    removed.length > 0 &&
      `Left out of the snapshot, as tests that the commit moves or deletes: ${someOf(removed)}.`,
    deliver.length > 0 &&
      `The fix changes ${someOf(deliver.map((path) => path.slice(1)))}, so a model may too.`,
    pointers.length > 0 &&
      `These are Git LFS pointers, without their content: ${someOf(pointers.map(([path]) => path))}.`,
  ]
  return { repo, hidden, patch, deliver, warnings: warnings.filter((each) => each !== false) }
}
