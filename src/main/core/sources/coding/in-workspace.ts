import { lstatSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { CodingPacket } from '#core/benchmark/tasks/coding-task.ts'
import { foldersOf, isWithin, type Tree, writeTree } from '#core/lib/patches/tree.ts'
import type { Box } from '#core/lib/sandbox/sandbox.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import { restorePrepared } from './prepared.ts'
import { copiesOfProject } from './project-copies.ts'
import { preparedFor, type SandboxContext } from './sandbox-context.ts'
import { shellWord } from './shorten.ts'

export interface Dependencies {
  /** Holds the preparation's outputs for the whole job. Workspaces mount it, and can't change it. */
  folder: string | undefined
  /** Other copies of the project under test, among those outputs or in the toolchain. */
  copies: string[]
}

export async function dependenciesOf(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
): Promise<Dependencies> {
  const prepared = await preparedFor(sandboxed, codingTask.packet as CodingPacket)
  if (prepared === undefined) throw new SandboxFault("The task's dependencies are not prepared.")
  const folder =
    prepared === null
      ? undefined
      : await sandboxed.once(`dependencies ${prepared}`, async () => {
          const shared = sandboxed.sandbox.sharedFolder()
          restorePrepared(sandboxed.db, prepared, shared)
          return shared
        })
  return { folder, copies: await copiesOfProject(sandboxed, codingTask, folder) }
}

/** A fresh workspace that holds a tree and the task's dependencies, and no other copy of the project. */
export async function inWorkspace<T>(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  tree: Tree,
  work: (box: Box) => Promise<T>,
  elsewhere = false,
): Promise<T> {
  const {
    programs,
    coding: { prepare },
  } = codingTask
  const { folder, copies } = await dependenciesOf(sandboxed, codingTask)
  const outputs = prepare?.outputs ?? []
  const onTheWay = new Set(outputs.flatMap(foldersOf))
  return sandboxed.sandbox.withBox(
    { programs, elsewhere, mounted: folder, hidden: copies, env: prepare?.env },
    (box) => {
      writeTree(
        box.workspace,
        tree.entries().filter(([path]) => !onTheWay.has(path) && !isWithin(path, outputs)),
      )
      for (const output of folder ? outputs : [])
        linkInto(join(box.workspace, output), join(folder as string, output), copies)
      return work(box)
    },
  )
}

/**
 * Makes a folder of links to what another holds, so that tools can still keep their caches in it. A link among
 * those, such as one to a package of the same repository, is repeated, and so leads into this workspace.
 */
function linkInto(own: string, shared: string, skipped: string[]): void {
  const kind = lstatSync(shared, { throwIfNoEntry: false })
  if (!kind || skipped.includes(shared)) return
  mkdirSync(kind.isDirectory() ? own : dirname(own), { recursive: true })
  if (!kind.isDirectory()) symlinkSync(shared, own)
  for (const entry of kind.isDirectory() ? readdirSync(shared, { withFileTypes: true }) : []) {
    const [link, target] = [join(own, entry.name), join(shared, entry.name)]
    if (entry.isDirectory() && /^(@|\.(bin|cache)$)/.test(entry.name)) linkInto(link, target, skipped)
    else if (!skipped.includes(target))
      symlinkSync(entry.isSymbolicLink() ? readlinkSync(target) : target, link)
  }
}

/**
 * What compilers cached while testing the snapshot, without which each grading would build every dependency afresh.
 * Tasks that share a preparation share it. No attempt gets it, since it may be of a later commit.
 */
export async function cacheOf(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
): Promise<string | undefined> {
  const { coding, repo, packet } = codingTask
  const command = coding.kind === 'phased' ? undefined : coding.test
  if (!coding.prepare?.keepsCache || !command) return undefined
  const build = (seed?: string): Promise<string> =>
    inWorkspace(sandboxed, codingTask, repo, async (box) => {
      const cache = sandboxed.sandbox.sharedFolder()
      const limits = { ...coding.limits, seconds: Math.max(coding.limits.seconds, FIRST_BUILD_SECONDS) }
      const steps = [
        seed && `cp -a ${shellWord(seed)} ~/.cache`,
        `(${command}) >/dev/null 2>&1`,
        `cp -a ~/.cache/. ${shellWord(cache)}`,
      ]
      await box.run({
        command: steps.filter(Boolean).join('; '),
        limits,
        readable: seed ? [seed] : [],
        writable: [cache],
      })
      return cache
    })
  const prepared = await preparedFor(sandboxed, packet as CodingPacket)
  // Most of a cache is the language's own library, so other preparations start from the first one's.
  const first = await sandboxed.once(`first cache ${codingTask.programs}`, async () => ({
    prepared,
    cache: await build(),
  }))
  return first.prepared === prepared
    ? first.cache
    : sandboxed.once(`cache ${prepared}`, () => build(first.cache))
}

const FIRST_BUILD_SECONDS = 1800
