import { type CodingPacket, gradingDigest, isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { eachStep, readPatch } from '#core/benchmark/traces/read.ts'
import { readRecorded } from '#core/benchmark/traces/recorded.ts'
import { withoutNoise } from '#shared/model/noise.ts'
import type { Playback } from '#shared/model/playback.ts'
import type { Step } from '#shared/model/trace.ts'
import { type Episode, type Replier, scriptedReply, startEpisode } from '../../coding/episode.ts'
import { gradePatch } from '../../coding/grade.ts'
import { loadCodingTask } from '../../coding/loaded-task.ts'
import { playAndGrade, workOf } from '../../coding/play.ts'
import type { SandboxContext } from '../../coding/sandbox-context.ts'
import type { Reply } from '../../providers/wire/call.ts'
import { pinnedBy } from '../request.ts'
import { replayAgent } from './agent.ts'
import type { ReplayCheck } from './comparison.ts'
import { compareLedger, compareRequest, compareTests, type ReplayedTrace, replyOf } from './record.ts'

class NoMoreReplies extends Error {}

/** Feeds the recorded replies back, and runs every tool and test again. Comparisons are in the order of their steps. */
export async function replayEpisode(
  sandboxed: SandboxContext,
  record: ReplayedTrace,
  packet: CodingPacket,
): Promise<ReplayCheck[]> {
  const { db, ref, traceId, folded, scoredPacket } = record
  const steps = [...eachStep(db, traceId)]
  const { playback, grading: recorded } = readRecorded(db, ref)
  if (playback?.byAgent) return replayAgent(sandboxed, record, steps, playback, recorded)
  const requests: ReplayCheck[] = []
  const episode = startEpisode(packet.coding.budgets, playerOf(record, steps, playback, requests))
  episode.playback.inGit = playback?.inGit
  const own = await playAndGrade(sandboxed, loadCodingTask(db, packet), episode).catch((error: unknown) => {
    if (error instanceof NoMoreReplies) return null
    throw error
  })
  // The record of an attempt that was never graded ends wherever a call or the sandbox failed.
  const isError = folded.facts.status === 'error' || !recorded
  const stepwise = [...requests, ...compareSteps(steps, playback, episode, isError)].sort(([a], [b]) => a - b)
  if (isError) return stepwise
  const end = steps.length + 1
  stepwise.push([end, 'the status', folded.facts.status, own && episode.status])
  if (!own || !isCoding(scoredPacket)) return stepwise
  const grading =
    own.against === gradingDigest(scoredPacket)
      ? own
      : await gradePatch(sandboxed, loadCodingTask(db, scoredPacket), episode.patch)
  return [
    ...stepwise,
    [end, 'the patch', readPatch(db, traceId) ?? '', episode.patch, true],
    [end, 'the answer', folded.holder('output')?.part.output, episode.output, true],
    ...compareTests(end, record, recorded, grading),
    ...compareLedger(end, record, episode.output, workOf(episode, grading)),
  ]
}

function playerOf(
  { calls, scripted, packet, folded }: ReplayedTrace,
  steps: Step[],
  playback: Playback | null,
  requests: ReplayCheck[],
): Replier {
  const said = steps.filter(({ role }) => role === 'assistant')
  const isGraded = folded.holder('grading') !== undefined
  const echoes: Reply['echo'][] = []
  let turn = 0
  return {
    async reply(sofar, tools) {
      const call = calls[turn]
      const step = said[turn]
      turn += 1
      if (call?.exchanges.length) {
        // From the recorded steps, so that a duration in a tool's output is not taken for a different request.
        const messages = steps.slice(0, sofar.length).map(({ images: _, ...each }) => each)
        requests.push(
          compareRequest(sofar.length + 1, call, {
            messages,
            tools,
            echoes,
            ...pinnedBy(packet, folded.facts.runSeed ?? 0),
          }),
        )
      }
      const reply = scripted ? step && scriptedReply(step) : call && replyOf(call)
      const { endedBy, statusDetail } = folded.facts
      if (!reply && call && isGraded && (endedBy === 'context-limit' || endedBy === 'refused'))
        return { reply: null, seconds: 0, ended: { by: endedBy, detail: statusDetail ?? '' } }
      if (!reply) throw new NoMoreReplies()
      echoes.push(reply.echo)
      return { reply, seconds: 0 }
    },
    secondsLeft(made) {
      if (folded.facts.status === 'timeout' && made >= steps.length) return 0
      return playback?.cut?.step === made ? playback.cut.seconds : Number.POSITIVE_INFINITY
    },
  }
}

function* compareSteps(
  steps: Step[],
  playback: Playback | null,
  episode: Episode,
  endsEarly: boolean,
): Generator<ReplayCheck> {
  const patchAt = (changes: Playback['changes'], index: number): string =>
    changes.findLast(({ step }) => step <= index)?.patch ?? ''
  for (
    let index = 0;
    index < (endsEarly ? steps.length : Math.max(steps.length, episode.steps.length));
    index++
  ) {
    const before = steps[index]
    const now = episode.steps[index]
    const at = index + 1
    yield [at, "the step's role", before?.role, now?.role]
    yield [
      at,
      'the tool calls',
      JSON.stringify(before?.toolCalls ?? []),
      JSON.stringify(now?.toolCalls ?? []),
      true,
    ]
    yield [at, 'the failure', before?.failure ?? 'none', now?.failure ?? 'none', true]
    yield [
      at,
      before?.role === 'tool' ? "the tool's output" : 'the text',
      comparable(before),
      comparable(now),
      true,
    ]
    yield [
      at,
      'the workspace',
      patchAt(playback?.changes ?? [], index),
      patchAt(episode.playback.changes, index),
      true,
    ]
  }
}

function comparable(step: Step<unknown> | undefined): string {
  if (step?.tool !== 'run') return step?.text ?? ''
  // How far a command had come when a limit stopped it is a matter of timing.
  return step.failure?.startsWith('Stopped') ? '' : withoutNoise(step.text)
}
