import { filesUnder } from '#core/benchmark/tasks/coding-task.ts'
import { programsOf } from '#core/sources/coding/loaded-task.ts'
import { exportedNameOf, HANDED_IN } from '#core/sources/importers/holdfast/returned.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { OutFile } from '../out-folder.ts'
import { copiesOf, type Layout, notRunnable } from './layout.ts'

const TEXT_TASK_SECONDS = 900
// Each has Git, which the hand-in needs.
const IMAGES: [program: RegExp, image: string][] = [
  [/^(node|npm|npx)$/, 'node:24-bookworm'],
  [/^(python|pytest|pip)/, 'python:3.12-bookworm'],
  [/^(cargo|rustc)$/, 'rust:1-bookworm'],
  [/^go$/, 'golang:1-bookworm'],
]

/** Harbor runs the agent, and its verifier only hands in the answer or patch. Hidden tests and checks stay in the vault. */
export const harborTasks: Layout = {
  obstacle: (packet) =>
    notRunnable(packet) ??
    ((packet.coding?.kind ?? 'repository') === 'repository'
      ? null
      : "It needs Holdfast's own feedback or black box while it runs."),
  *files(db, _, tasks) {
    for (const { packet } of tasks) {
      const own =
        packet.coding?.kind === 'repository'
          ? repositoryFiles(db, packet, packet.coding)
          : textFiles(db, packet)
      const folder = exportedNameOf(packet)
      for (const file of [{ path: 'task.toml', content: settingsOf(packet) }, ...own])
        yield { ...file, path: `${folder}/${file.path}` }
    }
  },
}

function settingsOf({ canary, coding }: TaskPacket): string {
  return [
    'version = "1.0"',
    ...(canary ? [`[metadata]\ncanary = ${JSON.stringify(canary)}`] : []),
    `[agent]\ntimeout_sec = ${(coding?.budgets.seconds ?? TEXT_TASK_SECONDS).toFixed(1)}`,
    '[verifier]\ntimeout_sec = 120.0',
    `[environment]\nmemory_mb = ${coding?.limits.memoryMb ?? 2048}\n`,
  ].join('\n\n')
}

function* textFiles(db: ReadDb, { prompt, files = [] }: TaskPacket): Generator<OutFile> {
  const inputs = files.filter(({ input }) => input)
  const given =
    inputs.length > 0 ? ` The task's files are in /app: ${inputs.map(({ path }) => path).join(', ')}.` : ''
  yield {
    path: 'instruction.md',
    content: `${prompt}\n\nWrite your final answer, and nothing else, to /app/answer.txt.${given}\n`,
  }
  yield {
    path: 'environment/Dockerfile',
    content: `FROM debian:bookworm-slim\nWORKDIR /app\n${inputs.length > 0 ? 'COPY app/ /app/\n' : ''}`,
  }
  yield* copiesOf(db, inputs, (path) => `environment/app/${path}`)
  yield handIn([`if [ -f "$APP/answer.txt" ]; then cp "$APP/answer.txt" "$LOGS/${HANDED_IN.answer}"; fi`])
}

function* repositoryFiles(
  db: ReadDb,
  { prompt, files }: TaskPacket,
  coding: RepositoryTask,
): Generator<OutFile> {
  const programs = programsOf(coding)
  const image =
    IMAGES.find(([program]) => programs.some((each) => program.test(each)))?.[1] ?? 'buildpack-deps:bookworm'
  const prepare = coding.prepare ? `RUN ${JSON.stringify(['bash', '-c', coding.prepare.command])}\n` : ''
  const trying = coding.test ? ` You can try your work with: ${coding.test}` : ''
  yield {
    path: 'instruction.md',
    content: `${prompt}\n\nThe repository is in /app. Change it in place.${trying}\n`,
  }
  yield {
    path: 'environment/Dockerfile',
    content: `# The task's commands use: ${programs.join(', ')}\nFROM ${image}\nWORKDIR /app\nCOPY repo/ /app/\n${prepare}`,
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
    `git diff-tree --patch --no-renames "$before" "$(git write-tree)" > "$LOGS/${HANDED_IN.patch}"`,
  ])
}

function handIn(steps: string[]): OutFile {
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
