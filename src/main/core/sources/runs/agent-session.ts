import { HoldfastError } from '#shared/api/result.ts'
import type { Exchange, RecordedCall } from '#shared/model/calls.ts'
import { showCost } from '#shared/text/display.ts'
import { createClock } from '../agents/clock.ts'
import type { Relayed } from '../agents/gateway/admit.ts'
import type { Listener, Response } from '../agents/gateway/serve.ts'
import type { AgentAttempt } from '../agents/launch.ts'
import { newMessages } from '../agents/transcript.ts'
import { type Episode, startEpisode } from '../coding/episode.ts'
import { costOf } from '../providers/models.ts'
import type { Reply } from '../providers/wire/call.ts'
import { SCRUBBED_WIRE } from '../providers/wire/recorded.ts'
import { type Ask, CallFailed, wasCut } from './work.ts'
import { AgentFault } from './work-on-code.ts'

/** What passes through the gateway in one attempt, kept within its budget. */
export interface AgentSession extends Listener {
  episode: Episode
  calls: RecordedCall[]
  replies: Reply[]
  refusals: Map<string, number>
  /** Fires when the agent must be ended. */
  stop: AbortSignal
  onStart(): void
  /** Why the latest call brought no reply, if it brought none. */
  setback: CallFailed | AgentFault | string | null
  /** Called once the agent has ended. Throws what cut the attempt short, unless that was its budget. */
  finish(): void
}

const MOST_REFUSALS_KEPT = 20
const MOST_REJECTIONS = 10

/** `patchNow` reads the workspace. */
export function startSession(
  { agent, model, codingTask }: AgentAttempt,
  ask: Ask,
  patchNow: () => string,
): AgentSession {
  const { budgets } = codingTask.coding
  const ending = new AbortController()
  const hear = newMessages()
  const clock = createClock(budgets.seconds, () => {
    if (!ending.signal.aborted) episode.end('time-limit', `It used its ${budgets.seconds} s`)
    ending.abort()
  })
  let current: Relayed
  let spentUsd = 0
  let hadTools = false
  let fault: unknown

  const episode: Episode = startEpisode(budgets, {
    secondsLeft: () => budgets.seconds - clock.seconds(),
    async reply(steps) {
      clock.hold()
      const answered = await ask(
        { messages: [], verbatim: current, budgetMs: episode.secondsLeft() * 1000 },
        current.route,
      )
      if (!answered) throw new HoldfastError('cancelled', 'Cancelled.')
      const { call, outcome } = answered
      const counts = outcome.kind === 'reply' || wasCut(call)
      clock.resume(counts ? (call.exchanges.at(-1)?.latencyMs ?? 0) / 1000 : 0)
      session.calls.push(call)
      if (wasCut(call)) return { reply: null, seconds: 0 }
      if (outcome.kind === 'error') throw new CallFailed(outcome.message, call, outcome.endedBy)
      const { inputTokens, outputTokens } = outcome.reply
      const costUsd = costOf(model.settings, outcome.reply)
      call.usage = { step: steps.length, inputTokens, outputTokens, costUsd }
      session.replies.push(outcome.reply)
      spentUsd += costUsd ?? 0
      if (agent.attemptCapUsd !== null && costUsd === null)
        throw new CallFailed("The provider reported no usage, so the attempt's cap can't be kept.", call)
      if (call.exchanges.at(-1)?.wire === SCRUBBED_WIRE)
        throw new CallFailed("The provider's reply spelt out the key, so the agent was not given it.", call)
      return { reply: outcome.reply, seconds: 0 }
    },
  })

  async function turn(call: Relayed): Promise<Response | null> {
    for (const step of hear(call.body)) episode.steps.push(step)
    episode.setPatch(patchNow())
    if (agent.attemptCapUsd !== null && spentUsd >= agent.attemptCapUsd)
      return episode.end('cost-limit', `It spent its ${showCost(agent.attemptCapUsd)}`)
    current = call
    const reply = await episode.turn()
    session.setback = null
    if (!reply) return null
    // Once there have been tools, a call without any is the agent's housekeeping, such as a title.
    hadTools ||= call.offersTools
    if (reply.text && call.offersTools === hadTools) episode.output = reply.text
    return responseOf(session.calls.at(-1) as RecordedCall)
  }

  const session: AgentSession = {
    episode,
    calls: [],
    replies: [],
    refusals: new Map(),
    stop: ending.signal,
    onStart: clock.start,
    setback: null,
    async relay(call) {
      if (ending.signal.aborted) return null
      const response = await turn(call).catch((error: unknown) => {
        const rejections = session.calls.length - session.replies.length
        if (
          error instanceof CallFailed &&
          (error.endedBy || isRejection(error.call)) &&
          rejections < MOST_REJECTIONS
        ) {
          session.setback = error
          return responseOf(error.call)
        }
        if (error instanceof CallFailed && error.endedBy) return episode.end(error.endedBy, error.message)
        fault = error
        return null
      })
      if (!response) ending.abort()
      return response
    },
    unheard() {
      const [{ fault: cause = null } = {}] = session.calls.at(-1)?.exchanges ?? []
      if (cause)
        session.setback = new AgentFault(`The agent stopped waiting during the provider's fault: ${cause}.`)
    },
    refused(reason, isCall) {
      const { refusals } = session
      if (isCall) session.setback = reason
      if (refusals.has(reason) || refusals.size < MOST_REFUSALS_KEPT)
        refusals.set(reason, (refusals.get(reason) ?? 0) + 1)
    },
    finish() {
      clock.stop()
      episode.spend(clock.seconds())
      if (fault) throw fault
    },
  }
  return session
}

/** The provider turned down this one request, which an agent can mend, as by shortening its conversation. */
function isRejection({ exchanges }: RecordedCall): boolean {
  return [400, 404, 413, 422].includes(exchanges.at(-1)?.status ?? 0)
}

function responseOf({ exchanges }: RecordedCall): Response {
  const { status, headers, response } = exchanges.at(-1) as Exchange
  return { status: status ?? 502, contentType: headers['content-type'] ?? 'application/json', body: response }
}
