import { someOf } from '#core/benchmark/scoring/checks/code.ts'
import { diffTrees, isText } from '#core/lib/patches/patch.ts'
import type { Tree } from '#core/lib/patches/tree.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'
import { protectionOf } from '../coding/protected.ts'
import { dependencyList, MANIFESTS } from './manifest.ts'
import type { Commit } from './read-commit.ts'

export interface Separated {
  repo: Tree
  hidden: Tree
  patch: string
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
export function separate({ before, after }: Commit, coding: RepositoryTask): Separated {
  const isTest = protectionOf(coding, before, new Map())
  const [repo, fixed, hidden]: [Tree, Tree, Tree] = [new Map(before), new Map(before), new Map()]
  const needsOthers = dependencyList(before) !== dependencyList(after)
  const [removed, binary]: [string[], string[]] = [[], []]
  const take = (tree: Tree, path: string): unknown => {
    const entry = after.get(path)
    return entry ? tree.set(path, entry) : tree.delete(path)
  }
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const old = before.get(path)
    const now = after.get(path)
    if (old && now && old.executable === now.executable && old.content.equals(now.content)) continue
    if ((needsOthers && MANIFESTS.includes(path)) || (isTest(path) && !now)) {
      for (const tree of [repo, fixed]) take(tree, path)
      if (!now) removed.push(path)
    } else if (isTest(path)) take(hidden, path)
    else if ([old, now].every((entry) => !entry || isText(entry))) take(fixed, path)
    else binary.push(path)
  }
  const patch = diffTrees(repo, fixed)
  if (patch === '') {
    const changed = [
      hidden.size > 0 && `tests and their settings (${someOf([...hidden.keys()])})`,
      binary.length > 0 && `binary files (${someOf(binary)})`,
      needsOthers && 'dependencies',
    ].filter(Boolean)
    const what = changed.length > 0 ? `only ${changed.join(' and ')}` : 'no source file here'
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
      'The commit changes the dependencies. A model works offline, so the snapshot has the new package.json and lockfile, which may hint at the fix.',
    removed.length > 0 &&
      `Left out of the snapshot, as tests that the commit moves or deletes: ${someOf(removed)}.`,
    binary.length > 0 && `Left out of the reference patch, which carries text only: ${someOf(binary)}.`,
    pointers.length > 0 &&
      `These are Git LFS pointers, without their content: ${someOf(pointers.map(([path]) => path))}.`,
  ]
  return { repo, hidden, patch, warnings: warnings.filter((each) => each !== false) }
}
