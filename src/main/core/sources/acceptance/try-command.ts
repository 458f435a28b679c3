import { someOf } from '#core/benchmark/scoring/checks/code.ts'
import { changesIn, diffTrees } from '#core/lib/patches/patch.ts'
import { excerpt } from '#shared/text/display.ts'
import { makeRepository } from '../coding/git-workspace.ts'
import { inWorkspace } from '../coding/in-workspace.ts'
import type { LoadedCodingTask } from '../coding/loaded-task.ts'
import type { SandboxContext } from '../coding/sandbox-context.ts'
import { snapshotsOf } from '../coding/tools/workspace.ts'

/** Runs the command that the model is told to try, because a model must not lose by obeying. Says what is wrong with it. */
export async function tryTestCommand(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
): Promise<string | null> {
  const { coding, repo } = codingTask
  const command = coding.kind === 'phased' ? undefined : coding.test
  if (command === undefined) return null
  return inWorkspace(sandboxed, codingTask, repo, async (box) => {
    if (/\bgit\b/.test(command)) await makeRepository(box, codingTask)
    const { exit, stderr } = await box.run({ command, limits: coding.limits })
    // A reconstruction's program doesn't exist yet.
    if (coding.kind === 'repository' && (exit === 126 || exit === 127))
      return `Its test command can't start: ${excerpt(box.tidy(stderr), 200)}`
    const left = changesIn(diffTrees(repo, snapshotsOf(box.workspace, codingTask).take())).flatMap(
      ({ paths }) => paths,
    )
    return left.length > 0
      ? `Its test command changes ${someOf(left)}, which would count as the model's patch. List new files in ignore.`
      : null
  })
}
