import type { StepDraft } from '#core/benchmark/traces/part.ts'
import type { Budgets } from '#shared/model/coding.ts'
import type { Playback } from '#shared/model/playback.ts'
import type { Ending, OwnEnding, Status } from '#shared/model/trace.ts'
import { counted } from '#shared/text/display.ts'
import type { Reply, ToolDefinition } from '../providers/wire/call.ts'

/** Whoever writes the replies: a model, a recording or a script. */
export interface Replier {
  /** `reply` is `null` if the time budget cut it, or if `ended` says why. What it throws ends the episode, whose steps so far remain. */
  reply(
    steps: StepDraft[],
    tools: ToolDefinition[] | undefined,
  ): Promise<{ reply: Reply | null; seconds: number; ended?: { by: OwnEnding; detail: string } }>
  /** A replay keeps to the recorded time, not to the clock. */
  secondsLeft?(stepsSoFar: number): number
}

/** One attempt at a coding task, as it unfolds. */
export interface Episode {
  steps: StepDraft[]
  status: Status
  endedBy: Ending | null
  statusDetail: string | null
  output: string
  patch: string
  playback: Playback
  /** Gets the next reply and adds its step. `null` once the attempt is over, with the status that says why. */
  turn(tools?: ToolDefinition[]): Promise<Reply | null>
  secondsUsed(): number
  secondsLeft(): number
  spend(seconds: number): void
  /** Ends it as `timeout` if so. */
  isOutOfTime(): boolean
  /** The patch as it stands after the latest step. */
  setPatch(patch: string): void
  end(by: OwnEnding, detail: string): null
}

const CHARACTERS_PER_TOKEN = 4

export function replyStep({ text, reasoning, toolCalls }: Reply): StepDraft {
  return {
    role: 'assistant',
    text,
    reasoning: reasoning ?? undefined,
    toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
  }
}

/** A reply that no model wrote, and that therefore has no usage. */
export function scriptedReply({ text, toolCalls = [] }: Pick<StepDraft, 'text' | 'toolCalls'>): Reply {
  const unknown = {
    reasoning: null,
    rawFinish: null,
    model: null,
    responseId: null,
    inputTokens: null,
    cachedTokens: null,
    outputTokens: null,
    costUsd: null,
  }
  return { ...unknown, text, toolCalls, finish: toolCalls.length > 0 ? 'tool-calls' : 'stop' }
}

export function startEpisode(budgets: Budgets, replier: Replier): Episode {
  const used = { steps: 0, tokens: 0, seconds: 0 }
  const episode: Episode = {
    steps: [],
    status: 'completed',
    endedBy: null,
    statusDetail: null,
    output: '',
    patch: '',
    playback: { changes: [], inGit: true },
    async turn(tools) {
      if (episode.isOutOfTime()) return null
      if (used.steps >= budgets.steps)
        return episode.end('step-limit', `It used its ${counted(budgets.steps, 'step')}`)
      if (used.tokens >= budgets.tokens)
        return episode.end('token-limit', `It used its ${counted(budgets.tokens, 'token')}`)
      const { reply, seconds, ended } = await replier.reply(episode.steps, tools)
      used.seconds += seconds
      if (ended) return episode.end(ended.by, ended.detail)
      if (!reply) return episode.end('time-limit', `It used its ${budgets.seconds} s`)
      episode.steps.push(replyStep(reply))
      used.steps += 1
      // A server that reports no usage must not make the budget endless.
      used.tokens +=
        reply.inputTokens === null || reply.outputTokens === null
          ? JSON.stringify(episode.steps).length / CHARACTERS_PER_TOKEN
          : reply.inputTokens + reply.outputTokens
      if (reply.finish === 'refusal') return episode.end('refused', 'The model refused')
      return episode.isOutOfTime() ? null : reply
    },
    secondsUsed: () => used.seconds,
    secondsLeft: () => replier.secondsLeft?.(episode.steps.length) ?? budgets.seconds - used.seconds,
    spend(seconds) {
      used.seconds += seconds
    },
    isOutOfTime() {
      if (episode.secondsLeft() > 0) return false
      episode.end('time-limit', `It used its ${budgets.seconds} s`)
      return true
    },
    setPatch(patch) {
      if (patch !== episode.patch)
        episode.playback.changes.push({ step: Math.max(0, episode.steps.length - 1), patch })
      episode.patch = patch
    },
    end(endedBy, statusDetail) {
      Object.assign(episode, {
        status: endedBy === 'time-limit' ? 'timeout' : 'failed',
        endedBy,
        statusDetail,
      })
      return null
    },
  }
  return episode
}
