import type { CodeWork } from '#core/benchmark/scoring/answer.ts'
import type { PartDraft } from '#core/benchmark/traces/part.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { Episode } from './episode.ts'
import { testGroupsOf } from './grade.ts'
import { gradeCandidate } from './grade-candidate.ts'
import type { Kit } from './kit.ts'
import { inWorkspace, type Lab } from './lab.ts'
import { playPhases } from './phased/play-phases.ts'
import { takeScreenshots } from './screenshots.ts'
import { playWithTools } from './tools/tool-loop.ts'

/** Plays an episode to its end, and grades its patch in a fresh copy once the model's own workspace is gone. */
export async function playAndGrade(lab: Lab, kit: Kit, episode: Episode): Promise<Grading> {
  const { coding } = kit
  if (coding.kind === 'phased')
    return (await playPhases(lab, { ...kit, coding }, episode)) ?? gradeCandidate(lab, kit, '')
  await inWorkspace(lab, kit, kit.repo, (box) => playWithTools(lab, { ...kit, coding }, box, episode))
  return gradeCandidate(lab, kit, episode.patch)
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
  lab: Lab,
  kit: Kit,
  patch: string,
  grading: Grading,
): Promise<Pick<PartDraft, 'grading' | 'tests' | 'screenshots' | 'metadata'>> {
  const versions = Object.entries(await lab.versions(kit.programs)).map(
    ([program, version]) => `${program}: ${version}`,
  )
  return {
    grading,
    tests: testGroupsOf(kit.packet, grading),
    screenshots: await takeScreenshots(lab, kit, patch),
    metadata: { toolchain: versions.join('; '), platform: `${process.platform} ${process.arch}` },
  }
}

export function workOf(
  { steps, patch, playback }: Pick<Episode, 'steps' | 'patch' | 'playback'>,
  grading: Grading,
): CodeWork {
  return { steps, patch, grading, changedAt: playback.changes.map(({ step }) => step) }
}
