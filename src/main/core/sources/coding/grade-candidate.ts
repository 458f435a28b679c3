import { testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { Grading } from '#shared/model/playback.ts'
import { counted } from '#shared/text/display.ts'
import { gradePatch } from './grade.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import type { SandboxContext } from './sandbox-context.ts'
import { solutionsOf } from './solutions.ts'

/**
 * Grades a model's patch. If a test fails to report with the reference solution too, the task or the machine is at
 * fault, not the model.
 */
export async function gradeCandidate(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  patch: string,
): Promise<Grading> {
  const grading = await gradePatch(sandboxed, codingTask, patch)
  const silent = silentIn(codingTask, grading)
  if (silent.length === 0) return grading
  const control = await sandboxed.once(`control ${grading.against}`, async () => {
    const reference = solutionsOf(sandboxed.db, codingTask).find(({ kind }) => kind === 'reference')
    return reference ? silentIn(codingTask, await gradePatch(sandboxed, codingTask, reference.patch)) : []
  })
  const broken = control.filter((name) => silent.includes(name))
  if (broken.length === 0) return grading
  throw new SandboxFault(
    `${counted(broken.length, 'test')} did not report here, even with the reference solution. "holdfast suite check" says why.`,
  )
}

function silentIn({ packet }: LoadedCodingTask, { results }: Grading): string[] {
  const standing = testStatusesIn(results)
  return testSetsOf(packet).flatMap(({ names }) => names.filter((name) => standing(name) === 'missing'))
}
