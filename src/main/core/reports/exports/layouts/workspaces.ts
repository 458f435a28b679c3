import { filesUnder } from '#core/benchmark/tasks/coding-task.ts'
import { folderNameOf } from '#core/sources/importers/holdfast/patches.ts'
import { copiesOf, type Layout, notRunnable } from './layout.ts'

const README = `# Tasks

Each folder is one task: \`prompt.md\` says what to do in \`workspace/\`.

For each task, save what was changed as a patch named after the task's folder, such as \`fix-4f1c9a77.patch\`, and send back all the patches in one folder:

    cd workspace && git init -q && git add -A -f && git commit -qm Start
    # The agent works here.
    git add -A && git diff --cached --binary $(git rev-list --max-parents=0 HEAD) > ../../TASK.patch

Where the agent changed nothing or failed, send an empty file.
`

/** For an agent that runs only at its vendor's: what a model would be given, and nothing else. */
export const workspaces: Layout = {
  obstacle: (packet) =>
    notRunnable(packet) ??
    (packet.coding?.kind === 'repository' ? null : 'Only a repository task has a workspace.'),
  *files(db, _, tasks) {
    yield { path: 'README.md', content: README }
    for (const { id, packet } of tasks) {
      const folder = folderNameOf(id)
      const test = packet.coding?.kind === 'repository' && packet.coding.test
      yield {
        path: `${folder}/prompt.md`,
        content: `${packet.prompt}\n${test ? `\nYou can try your work with: ${test}\n` : ''}`,
      }
      yield* copiesOf(
        db,
        filesUnder(packet.files, 'repo'),
        (path) => `${folder}/workspace/${path.slice('repo/'.length)}`,
      )
    }
  },
}
