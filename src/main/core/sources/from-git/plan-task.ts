import { codingSchema } from '#core/benchmark/suites/coding-schema.ts'
import { sourceOf } from '#core/benchmark/tasks/drafted.ts'
import { type Tree, textEntry } from '#core/lib/patches/tree.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Preparation, RepositoryTask } from '#shared/model/coding.ts'
import type { TaskFile } from '#shared/model/task.ts'
import { withInterface } from '../acceptance/narrowness.ts'
import { type LoadedCodingTask, programsOf } from '../coding/loaded-task.ts'
import type { Ecosystem } from './ecosystems/ecosystem.ts'
import { manifestOf } from './ecosystems/node.ts'
import { ecosystemOf } from './ecosystems/registry.ts'
import type { Commit } from './read-commit.ts'
import { MORE_TESTS, separate } from './separate.ts'
import { commandsFor } from './test-command.ts'
export type Settings = Pick<Params<'tasks.fromGit'>, 'test' | 'report' | 'prepare' | 'prompt' | 'seconds'>

/** A task from a commit, before any of its tests has run. */
export interface PlannedDraft {
  codingTask: LoadedCodingTask<RepositoryTask> & { solution: string }
  /** All its files, by their paths in the task's folder. */
  contents: Tree
  warnings: string[]
}

const LITTER = ['__pycache__/', '.pytest_cache/', '.coverage', '/coverage/', 'node_modules/']
const TRAILER = /^([\w-]+-by|change-id|cc):.*$|^\(cherry picked from .*$/gim

export function planTask(commit: Commit, settings: Settings): PlannedDraft {
  const ecosystem = ecosystemOf(commit.after, settings.test)
  const typed = settings.test ?? ecosystem?.environment(commit.after, commit).test
  if (typed === undefined)
    throw new HoldfastError('bad-input', {
      message:
        'The repository has no manifest of Python, Node.js, Go, Cargo or Maven, so its test command is not known.',
      remedy: { code: 'name-test-command' },
    })
  const commands = commandsFor(
    ecosystem?.fitted?.(typed) ?? typed,
    manifestOf(commit.after).scripts,
    settings.report,
  )
  const bare = codingSchema.parse({
    kind: 'repository',
    ...commands,
    protect: MORE_TESTS,
    limits: { seconds: settings.seconds },
  }) as RepositoryTask
  const { repo, hidden, patch, deliver, warnings } = separate(commit, bare, ecosystem)
  const environment = ecosystem?.environment(repo, commit)
  for (const [path, file] of environment?.generated ?? []) repo.set(path, file)
  const coding = {
    ...bare,
    deliver,
    limits: { ...bare.limits, ...environment?.limits },
    toolchain: environment?.toolchain ?? [],
    ignore: [...LITTER, ...(environment?.ignore ?? [])],
    prepare: preparationOf(repo, ecosystem, environment?.prepare, settings.prepare),
  }

  const under = (folder: string, tree: Tree): Tree =>
    new Map([...tree].map(([path, each]) => [folder + path, each]))
  const contents: Tree = new Map([
    ...under('hidden/', hidden),
    ...under('repo/', repo),
    ['solution.patch', textEntry(patch)],
  ])
  const files = [...contents].map(
    ([path, { content, executable }]): TaskFile => ({
      path,
      sha256: sha256(content),
      bytes: content.length,
      input: path.startsWith('repo/'),
      ...(executable && { executable }),
    }),
  )
  const told = settings.prompt ?? (commit.message.replace(TRAILER, '').trim() || 'Say here what is wrong.')
  const title = (told.split('\n')[0] as string)
    .replace(/\p{Cc}/gu, ' ')
    .slice(0, 100)
    .toWellFormed()
    .trim()
  const prompt = withInterface(told, { repo, hidden, solution: patch })
  const packet = { split: 'holdout', title, prompt, source: sourceOf(commit.hash), files, coding } as const
  return {
    codingTask: {
      packet,
      coding,
      repo,
      hidden,
      reference: new Map(),
      programs: programsOf(coding),
      solution: patch,
    },
    contents,
    warnings: [...warnings, ...(environment?.warnings ?? [])],
  }
}

/** A typed command takes the usual one's place, and gets the project's manifests. */
function preparationOf(
  repo: Tree,
  ecosystem: Ecosystem | undefined,
  usual: Preparation | undefined,
  command: string | undefined,
): Preparation | undefined {
  if (command === undefined) return usual
  if (!usual)
    throw new HoldfastError(
      'bad-input',
      'The install command has nothing to prepare: the commit states no dependencies in a manifest that Holdfast knows. Leave it out.',
    )
  const inputs = [...new Set([...usual.inputs, ...repo.keys().filter((path) => ecosystem?.isManifest(path))])]
  return { ...usual, command, inputs, digest: undefined }
}
