import { filesUnder } from '#core/benchmark/tasks/coding-task.ts'
import { BadPatch, changesIn, diffTrees } from '#core/lib/patches/patch.ts'
import { type Tree, textEntry } from '#core/lib/patches/tree.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { SolutionKind } from '#shared/api/suites.ts'
import { type LoadedCodingTask, solutionNamed } from './loaded-task.ts'

export interface Solution {
  name: string
  kind: SolutionKind
  patch: string
}

/** The reference solution first, if there is one; then those that must fail. */
export function solutionsOf(db: ReadDb, { packet, repo, solution: reference }: LoadedCodingTask): Solution[] {
  const wrong = new Set(
    filesUnder(packet.files, 'wrong').map(({ path }) =>
      path
        .split('/', 2)
        .join('/')
        .replace(/\.(patch|diff)$/, ''),
    ),
  )
  const all: [name: string, kind: SolutionKind, patch: string | undefined][] = [
    ['reference', 'reference', reference],
    ['empty', 'empty', ''],
    ['blank', 'blank', blankOf(repo, reference ?? '')],
    ...[...wrong]
      .filter((name) => !name.endsWith('.md'))
      .sort()
      .map((name): [string, SolutionKind, string | undefined] => [
        name,
        'wrong',
        solutionNamed(db, packet, repo, name),
      ]),
  ]
  return all.flatMap(([name, kind, patch]) => (patch === undefined ? [] : [{ name, kind, patch }]))
}

/** The patch that empties each file that the reference solution writes. */
export function blankOf(repo: Tree, reference: string): string | undefined {
  const emptied = pathsIn(reference).map((path) => [path, textEntry('', repo.get(path)?.executable)] as const)
  return emptied.length > 0 ? diffTrees(repo, new Map([...repo, ...emptied])) : undefined
}

export function pathsIn(patch: string): string[] {
  try {
    return changesIn(patch).flatMap(({ to }) => to ?? [])
  } catch (error) {
    // Grading the reference solution will say what is wrong with it.
    if (error instanceof BadPatch) return []
    throw error
  }
}
