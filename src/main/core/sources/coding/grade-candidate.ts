import { testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { standingsIn } from '#core/lib/test-reports/results.ts'
import type { Grading } from '#shared/model/playback.ts'
import { counted } from '#shared/text/display.ts'
import { gradePatch } from './grade.ts'
import type { Kit } from './kit.ts'
import type { Lab } from './lab.ts'
import { solutionsOf } from './solutions.ts'

/** Grades a model's patch. Tests that are silent with the reference solution too are the task's fault or the machine's, never the model's. */
export async function gradeCandidate(lab: Lab, kit: Kit, patch: string): Promise<Grading> {
  const grading = await gradePatch(lab, kit, patch)
  const silent = silentIn(kit, grading)
  if (silent.length === 0) return grading
  const control = await lab.once(`control ${grading.against}`, async () => {
    const reference = solutionsOf(lab.db, kit).find(({ kind }) => kind === 'reference')
    return reference ? silentIn(kit, await gradePatch(lab, kit, reference.patch)) : []
  })
  const broken = control.filter((name) => silent.includes(name))
  if (broken.length === 0) return grading
  throw new SandboxFault(
    `${counted(broken.length, 'test')} did not report here, even with the reference solution. "holdfast suite check" says why.`,
  )
}

function silentIn({ packet }: Kit, { results }: Grading): string[] {
  const standing = standingsIn(results)
  return testSetsOf(packet).flatMap(({ names }) => names.filter((name) => standing(name) === 'missing'))
}
