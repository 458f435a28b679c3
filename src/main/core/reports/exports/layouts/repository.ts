import { filesUnder } from '#core/benchmark/tasks/coding-task.ts'
import { programsOf } from '#core/sources/coding/loaded-task.ts'
import { HANDED_IN } from '#core/sources/importers/holdfast/returned.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { OutFile } from '../out-folder.ts'
import { imageWith } from './image.ts'
import { copiesOf, notRunnable } from './layout.ts'
/** An image with the repository in /app, and a script that hands in what was changed there. Harbor and Inspect share it. */
export function* repositoryFiles(
  db: ReadDb,
  { files }: TaskPacket,
  coding: RepositoryTask,
): Generator<OutFile> {
  const prepare = coding.prepare ? `RUN ${JSON.stringify(['bash', '-c', coding.prepare.command])}\n` : ''
  yield {
    path: 'environment/Dockerfile',
    content: `${imageWith(programsOf(coding))}\nWORKDIR /app\nCOPY repo/ /app/\n${prepare}`,
  }
  yield* copiesOf(db, filesUnder(files, 'repo'), (path) => `environment/${path}`)
  // A second copy, which the agent never sees, is what its work is compared with.
  yield* copiesOf(db, filesUnder(files, 'repo'), (path) => `tests/${path}`)
  yield {
    path: 'tests/ignore',
    content: [
      'node_modules/',
      '__pycache__/',
      ...(coding.prepare?.outputs ?? []).map((output) => `/${output}`),
      ...coding.ignore,
      '',
    ].join('\n'),
  }
  yield handIn([
    'export GIT_DIR="$(mktemp -d)"',
    'git init --quiet --bare && mkdir -p "$GIT_DIR/info" && cp "$TESTS/ignore" "$GIT_DIR/info/exclude"',
    'echo "* -text -filter -ident" > "$GIT_DIR/info/attributes"',
    'git -C "$TESTS/repo" --work-tree=. add --all --force',
    'before="$(git write-tree)"',
    'git -C "$APP" --work-tree=. add --all',
    `git diff-tree --patch --binary --no-renames "$before" "$(git write-tree)" > "$LOGS/${HANDED_IN.patch}"`,
  ])
}

export function handIn(steps: string[]): OutFile {
  const lines = [
    '#!/bin/bash',
    '# Hands in the work. Holdfast grades it, so the reward below is not a score.',
    'set -euo pipefail',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands these
    'APP="${APP:-/app}" LOGS="${LOGS:-/logs/verifier}" TESTS="$(cd "$(dirname "$0")" && pwd)"',
    'mkdir -p "$LOGS"',
    ...steps,
    `echo 'Import this job into Holdfast, then run "holdfast score".' > "$LOGS/${HANDED_IN.receipt}"`,
    `echo '{"handed_in": 1}' > "$LOGS/reward.json"`,
  ]
  return { path: 'tests/test.sh', content: `${lines.join('\n')}\n`, executable: true }
}

export function instructionOf({ prompt }: TaskPacket, { test }: RepositoryTask, where: string): string {
  const trying = test ? ` You can try your work with: ${test}` : ''
  return `${prompt}\n\nThe repository is in ${where}. Change it in place. There is no network.${trying}\n`
}

/** Engines take text and repository tasks. */
export function engineObstacle(packet: TaskPacket): string | null {
  const isCarried = (packet.coding?.kind ?? 'repository') === 'repository'
  return (
    notRunnable(packet) ?? (isCarried ? null : "It needs Holdfast's own feedback or black box while it runs.")
  )
}
