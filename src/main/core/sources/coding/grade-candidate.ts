import { type CodingPacket, gradingDigest, testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { Grading } from '#shared/model/playback.ts'
import { counted } from '#shared/text/display.ts'
import { gradePatch } from './grade.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import type { SandboxContext } from './sandbox-context.ts'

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
  const reference = await referenceGrading(sandboxed, codingTask)
  const control = reference ? silentIn(codingTask, reference) : []
  const broken = control.filter((name) => silent.includes(name))
  if (broken.length === 0) return grading
  throw new SandboxFault(
    `${counted(broken.length, 'test')} did not report here, even with the reference solution. Check the tasks to see why.`,
  )
}

/** Why no patch could be graded fairly on this machine, if none could. */
export async function gradingObstacle(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
): Promise<string | null> {
  const reference = await referenceGrading(sandboxed, codingTask)
  if (reference) {
    const standing = testStatusesIn(reference.results)
    const names = testSetsOf(codingTask.packet).flatMap((set) => set.names)
    const failing = names.filter((name) => standing(name) !== 'passed')
    return failing.length > 0
      ? `its reference solution does not pass ${counted(failing.length, 'test')} of ${names.length}.`
      : null
  }
  const keepsTests = codingTask.packet.checks?.some(({ expect }) => expect === 'stay-green')
  return keepsTests && (await gradePatch(sandboxed, codingTask, '')).results.length === 0
    ? 'none of its tests reports a result.'
    : null
}

function referenceGrading(sandboxed: SandboxContext, codingTask: LoadedCodingTask): Promise<Grading | null> {
  const { solution } = codingTask
  if (solution === undefined) return Promise.resolve(null)
  return sandboxed.once(
    `reference ${gradingDigest(codingTask.packet as CodingPacket)} ${sha256(solution)}`,
    async () => ({
      ...(await gradePatch(sandboxed, codingTask, solution)),
      log: '',
    }),
  )
}

function silentIn({ packet }: LoadedCodingTask, { results }: Grading): string[] {
  const standing = testStatusesIn(results)
  return testSetsOf(packet).flatMap(({ names }) => names.filter((name) => standing(name) === 'missing'))
}
