import { textEntry, writeTree } from '#core/lib/patches/tree.ts'
import type { Box } from '#core/lib/sandbox/sandbox.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { excerpt } from '#shared/text/display.ts'
import type { LoadedCodingTask } from './loaded-task.ts'

const LIMITS = { seconds: 600, memoryMb: 2048, outputKb: 64 }
// The same snapshot is always the same commit, so that a replay prints the same hash.
const DATE = '2000-01-01T00:00:00Z'

/** Makes a workspace a Git repository whose one commit is the snapshot. Without Git, nobody in it could ask for one. */
export async function makeRepository(box: Box, { coding, repo }: LoadedCodingTask): Promise<void> {
  const ignored = [
    ...(coding.prepare?.outputs ?? []).map((output) => `/${output}`),
    ...coding.ignore,
    '__pycache__/',
    '.pytest_cache/',
  ]
  const lists = box.beside('git')
  writeTree(lists, [
    ['exclude', textEntry(`${ignored.join('\n')}\n`)],
    ['files', textEntry([...repo.keys()].map((path) => `${path}\0`).join(''))],
  ])
  const steps = [
    'git init --quiet --template= . && git symbolic-ref HEAD refs/heads/main',
    'git config user.name Developer && git config user.email developer@localhost && git config gc.auto 0',
    'mkdir .git/info && cp "$LISTS/exclude" .git/info/exclude',
    'git -c core.compression=1 update-index --add -z --stdin < "$LISTS/files"',
    'git commit --quiet --allow-empty --message "The task\'s snapshot"',
  ]
  const env = { LISTS: lists, GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE }
  const { exit, stderr } = await box.run({
    command: `command -v git || exit 0; ${steps.join(' && ')}`,
    limits: LIMITS,
    readable: [lists],
    env,
  })
  if (exit !== 0)
    throw new SandboxFault(
      `The workspace could not be made a Git repository: ${excerpt(box.tidy(stderr), 300)}`,
    )
}
