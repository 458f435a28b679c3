import { forbiddenImports } from '#core/benchmark/tasks/allowed-imports.ts'
import { type CodingPacket, gradingDigest, testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { applyToTree, BadPatch } from '#core/lib/patches/patch.ts'
import { isWithin, type PathTest, type Tree } from '#core/lib/patches/tree.ts'
import { testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { TestGroup } from '#shared/model/trace.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import { protectionOf } from './protected.ts'
import { runCases } from './reconstruction/run-cases.ts'
import { runTests, type TestRun } from './run-tests.ts'
import type { SandboxContext } from './sandbox-context.ts'
import { shortened } from './shorten.ts'

const LOG_LINES = 4000

/** The one way that code is graded, whether a run, an import or the task's author wrote it. */
export async function gradePatch(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  patch: string,
  elsewhere = false,
): Promise<Grading> {
  const against = gradingDigest(codingTask.packet as CodingPacket)
  try {
    const { tree, dropped } = treeToGrade(codingTask, patch)
    const { results, log, obstacle } = await test(sandboxed, codingTask, tree, elsewhere)
    return { against, results, log: shortened(log, LOG_LINES), dropped, obstacle }
  } catch (error) {
    if (!(error instanceof BadPatch)) throw error
    return {
      against,
      results: [],
      log: '',
      dropped: [],
      obstacle: `The patch does not apply. ${error.message}`,
    }
  }
}

export function treeToGrade(codingTask: LoadedCodingTask, patch: string): { tree: Tree; dropped: string[] } {
  return applyToTree(codingTask.repo, patch, droppedBy(codingTask))
}

function droppedBy({ coding, repo, hidden }: LoadedCodingTask): PathTest {
  if (coding.kind === 'repository') return protectionOf(coding, repo, hidden)
  if (coding.kind === 'phased') return (path) => path !== coding.file
  // Its cases run outside the workspace, so there is no test or runner in it to protect.
  return (path) => isWithin(path, coding.prepare?.outputs)
}

async function test(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  tree: Tree,
  elsewhere: boolean,
): Promise<TestRun> {
  const { coding } = codingTask
  if (coding.kind === 'reconstruction') return runCases(sandboxed, { ...codingTask, coding }, tree, elsewhere)
  const forbidden =
    coding.kind === 'phased' ? forbiddenImports(coding, String(tree.get(coding.file)?.content ?? '')) : []
  if (forbidden.length > 0)
    return {
      results: [],
      log: '',
      obstacle: `It was not run, because it imports what is not allowed: ${forbidden.join(', ')}.`,
    }
  return runTests(sandboxed, { ...codingTask, coding }, tree, elsewhere)
}

export function testGroupsOf(packet: TaskPacket, { results }: Grading): TestGroup[] {
  const standing = testStatusesIn(results)
  return testSetsOf(packet).map(({ title, names }) => ({
    name: title,
    passed: names.filter((name) => standing(name) === 'passed'),
    failed: names.filter((name) => standing(name) !== 'passed'),
  }))
}
