import type { CodingPacket } from '#core/benchmark/tasks/coding-task.ts'
import { toFailure } from '#core/lib/errors/failure.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { RecordedCall } from '#shared/model/calls.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { TraceFacts } from '#shared/model/trace.ts'
import { type Episode, startEpisode } from '../coding/episode.ts'
import { type LoadedCodingTask, loadCodingTask } from '../coding/loaded-task.ts'
import { contentOf, evidenceOf, playAndGrade, workOf } from '../coding/play.ts'
import type { SandboxContext } from '../coding/sandbox-context.ts'
import { costOf, type Model } from '../providers/models.ts'
import type { Reply } from '../providers/wire/call.ts'
import { total } from './estimate.ts'
import { pinnedBy } from './request.ts'
import { type Ask, type Attempted, CallFailed, causeOf, wasCut } from './work.ts'

/** An agent that never got going, or that the gateway's refusal stopped. */
export class AgentFault extends SandboxFault {}

export async function workOnCode(
  sandboxed: SandboxContext,
  model: Model,
  packet: CodingPacket,
  seed: number | undefined,
  ask: Ask,
): Promise<Attempted | null> {
  const codingTask = loadCodingTask(sandboxed.db, packet)
  const calls: RecordedCall[] = []
  const replies: Reply[] = []
  const episode: Episode = startEpisode(packet.coding.budgets, {
    async reply(messages, tools) {
      const answered = await ask({
        messages,
        tools,
        echoes: replies.map(({ echo }) => echo),
        ...pinnedBy(packet, seed),
        budgetMs: episode.secondsLeft() * 1000,
      })
      if (!answered) throw new HoldfastError('cancelled', 'Cancelled.')
      const { outcome, call, heard = [] } = answered
      // After a resume the tools have run again, but the record must hold what the model really saw.
      messages.splice(messages.length - heard.length, heard.length, ...heard)
      calls.push(call)
      if (wasCut(call)) return { reply: null, seconds: (call.exchanges.at(-1)?.latencyMs ?? 0) / 1000 }
      if (outcome.kind === 'error' && outcome.endedBy)
        return { reply: null, seconds: 0, ended: { by: outcome.endedBy, detail: outcome.message } }
      if (outcome.kind === 'error') throw new CallFailed(outcome.message, call)
      replies.push(outcome.reply)
      return { reply: outcome.reply, seconds: outcome.latencyMs / 1000 }
    },
  })
  return recordEpisode(sandboxed, codingTask, model, { episode, calls, replies }, () =>
    playAndGrade(sandboxed, codingTask, episode),
  )
}

/** A provider's, an agent's or the sandbox's failure makes an `error`, which keeps the steps so far. */
export async function recordEpisode(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  model: Model,
  { episode, calls, replies }: { episode: Episode; calls: RecordedCall[]; replies: Reply[] },
  play: () => Promise<Grading>,
): Promise<Attempted | null> {
  const recorded = (more: Partial<TraceFacts>): Attempted['content'] => {
    const content = contentOf(episode)
    return {
      ...content,
      calls,
      facts: { ...content.facts, ...usageOf(model, replies, calls.some(wasCut)), ...more },
    }
  }
  try {
    const grading = await play()
    return {
      content: { ...recorded({}), ...(await evidenceOf(sandboxed, codingTask, episode.patch, grading)) },
      work: workOf(episode, grading),
    }
  } catch (error) {
    const { code, message } = toFailure(error)
    if (code === 'cancelled') return null
    const isKnown = error instanceof CallFailed || error instanceof SandboxFault
    if (!isKnown && code !== 'storage') throw error
    return {
      content: recorded({
        status: 'error',
        endedBy: 'fault',
        statusDetail: isKnown ? error.message : message,
      }),
      setback:
        error instanceof CallFailed
          ? `Errors from ${model.name}, ${causeOf(error.call)}`
          : error instanceof AgentFault
            ? `Errors from ${model.name}, whose program could not do its work`
            : "Errors from the sandbox or a task's tests",
    }
  }
}

/** A sum is unknown if any of its terms is. */
function usageOf({ settings }: Model, replies: Reply[], isCut: boolean): Partial<TraceFacts> {
  const sum = (of: (reply: Reply) => number | null): number | null =>
    replies.length > 0 && !isCut ? total(replies.map(of)) : null
  return {
    modelVersion: replies.at(-1)?.model ?? null,
    inputTokens: sum((reply) => reply.inputTokens),
    outputTokens: sum((reply) => reply.outputTokens),
    costUsd: sum((reply) => costOf(settings, reply)),
  }
}
