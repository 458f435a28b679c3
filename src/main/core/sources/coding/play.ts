import type { CodeWork } from '#core/benchmark/scoring/answer.ts'
import type { CodingPacket } from '#core/benchmark/tasks/coding-task.ts'
import type { PartDraft } from '#core/benchmark/traces/part.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { Episode } from './episode.ts'
import { makeRepository } from './git-workspace.ts'
import { testGroupsOf } from './grade.ts'
import { gradeCandidate } from './grade-candidate.ts'
import { inWorkspace } from './in-workspace.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import { playPhases } from './phased/play-phases.ts'
import { packagesOf } from './prepared.ts'
import type { SandboxContext } from './sandbox-context.ts'
import { preparedFor } from './sandbox-context.ts'
import { takeScreenshots } from './screenshots.ts'
import { playWithTools } from './tools/tool-loop.ts'

/** Plays an episode to its end, and grades its patch in a fresh copy once the model's own workspace is gone. */
export async function playAndGrade(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  episode: Episode,
): Promise<Grading> {
  const { coding } = codingTask
  if (coding.kind === 'phased')
    return (
      (await playPhases(sandboxed, { ...codingTask, coding }, episode)) ??
      gradeCandidate(sandboxed, codingTask, '')
    )
  await inWorkspace(sandboxed, codingTask, codingTask.repo, async (box) => {
    if (episode.playback.inGit) await makeRepository(box, codingTask)
    await playWithTools(sandboxed, { ...codingTask, coding }, box, episode)
  })
  return gradeCandidate(sandboxed, codingTask, episode.patch)
}

export function contentOf({
  steps,
  status,
  endedBy,
  statusDetail,
  output,
  patch,
  playback,
  secondsUsed,
}: Episode): Omit<PartDraft, 'slot'> {
  const toolCalls = steps.flatMap((step) => step.toolCalls ?? []).length
  return {
    facts: { status, endedBy, statusDetail, toolCalls, latencyMs: secondsUsed() * 1000 },
    steps,
    output,
    patch,
    playback,
  }
}

/** What a grading adds to a trace. */
export async function evidenceOf(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  patch: string,
  grading: Grading,
): Promise<Pick<PartDraft, 'grading' | 'tests' | 'screenshots' | 'metadata'>> {
  const versions = Object.entries(await sandboxed.versions(codingTask.programs)).map(
    ([program, version]) => `${program}: ${version}`,
  )
  const prepared = await preparedFor(sandboxed, codingTask.packet as CodingPacket)
  const packages =
    prepared &&
    (await sandboxed.once(`packages ${prepared}`, async () => packagesOf(sandboxed.db, prepared).join(' ')))
  return {
    grading,
    tests: testGroupsOf(codingTask.packet, grading),
    screenshots: await takeScreenshots(sandboxed, codingTask, patch),
    metadata: {
      toolchain: versions.join('; '),
      platform: `${process.platform} ${process.arch}`,
      ...(packages && { packages }),
    },
  }
}

export function workOf(
  { steps, patch, playback }: Pick<Episode, 'steps' | 'patch' | 'playback'>,
  grading: Grading,
): CodeWork {
  return { steps, patch, grading, changedAt: playback.changes.map(({ step }) => step) }
}
