import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { Ending, TraceFacts } from '#shared/model/trace.ts'
import { replyStep } from '../coding/episode.ts'
import { costOf, type Model } from '../providers/models.ts'
import type { Reply } from '../providers/wire/call.ts'
import { questionFor } from './request.ts'
import { type Ask, type Attempted, causeOf } from './work.ts'

export async function answerOnce(
  db: ReadDb,
  model: Model,
  packet: TaskPacket,
  seed: number | undefined,
  ask: Ask,
): Promise<Attempted | null> {
  const question = questionFor(db, packet, seed)
  const answered = await ask(question)
  if (!answered) return null
  const { outcome, call } = answered
  if (outcome.kind === 'error') {
    const { endedBy, message } = outcome
    return {
      content: {
        facts: { status: endedBy ? 'failed' : 'error', endedBy: endedBy ?? 'fault', statusDetail: message },
        steps: question.messages,
        calls: [call],
      },
      setback: endedBy ? undefined : `Errors from ${model.name}, ${causeOf(call)}`,
    }
  }
  const { reply, latencyMs } = outcome
  return {
    content: {
      facts: { ...factsOf(reply), latencyMs, costUsd: costOf(model.settings, reply) },
      output: reply.text,
      steps: [...question.messages, replyStep(reply)],
      calls: [call],
    },
  }
}

const ENDED_BY: Partial<Record<Reply['finish'], [Ending, detail: string]>> = {
  refusal: ['refused', 'The model refused'],
  length: ['token-limit', 'Cut off at the token limit'],
}

/** A refusal or a cut-off is the model's result, and is scored like any other answer. */
export function factsOf({ finish, model, inputTokens, outputTokens, toolCalls }: Reply): Partial<TraceFacts> {
  return {
    status: finish === 'refusal' ? 'failed' : 'completed',
    endedBy: ENDED_BY[finish]?.[0] ?? null,
    statusDetail: ENDED_BY[finish]?.[1] ?? null,
    modelVersion: model,
    inputTokens,
    outputTokens,
    toolCalls: toolCalls.length,
  }
}
