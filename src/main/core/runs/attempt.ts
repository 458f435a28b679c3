import type { TraceFacts } from '#shared/trace.ts'
import { costOf, type Model } from '../providers/models.ts'
import type { Reply } from '../providers/wire/call.ts'
import { ledgerFor } from '../scoring/rescore.ts'
import { sha256 } from '../signing/canonical.ts'
import { packetOf } from '../suites/tasks.ts'
import { type PartDraft, preparePart, type StepDraft } from '../traces/part.ts'
import { addTrace } from '../traces/store.ts'
import type { ReadDb } from '../vault/database.ts'
import { VERSION } from '../version.ts'
import { guessAnswerCost } from './estimate.ts'
import { cellAt, type Judging, type Plan } from './plan.ts'
import { questionFor } from './request.ts'
import { queueJudgings } from './store.ts'
import { causeOf, type Work } from './work.ts'

export interface RunContext {
  db: ReadDb
  run: number
  plan: Plan
  clock(): Date
  /** The judge's waiting work, which grows as answers arrive. */
  judgings: Judging[]
}

const DEFAULT_SEED = 1

/** One cell: asks the model, scores the answer with the task's rules, and stores the trace. */
export function attemptWork(
  { db, run, plan, clock, judgings }: RunContext,
  model: Model,
  cell: number,
): Work {
  const { task, seed: chosen } = cellAt(plan, cell)
  const packet = packetOf(db, task.taskRef, task.version)
  const seed = chosen ?? packet.pins?.seed ?? DEFAULT_SEED
  return {
    task,
    cell,
    purpose: `Sent to ${model.name}`,
    guessUsd: guessAnswerCost(model, packet) ?? 0,
    async perform(ask) {
      const question = questionFor(db, packet, seed)
      const createdAt = clock().toISOString()
      const { outcome, call } = await ask(question)
      if (outcome.kind === 'pause' || outcome.kind === 'cancelled') return { kind: 'undone', replies: [] }

      const facts: Partial<TraceFacts> = {
        model: model.name,
        modelNamedBy: 'file',
        provider: model.provider.name,
        source: `Holdfast ${VERSION}, run ${run}`,
        createdAt,
        runSeed: seed,
      }
      const draft: PartDraft = {
        slot: 'attempt',
        facts,
        steps: question.messages,
        calls: [call],
        metadata: model.settings.class ? { class: model.settings.class } : undefined,
      }
      if (outcome.kind === 'error') Object.assign(facts, { status: 'error', statusDetail: outcome.message })
      else {
        const { reply, latencyMs } = outcome
        Object.assign(facts, factsOf(reply), { latencyMs, costUsd: costOf(model.settings, reply) })
        draft.output = reply.text
        draft.steps = [...question.messages, replyStep(reply)]
      }
      // Rising within a run, so that new ids land together in the index.
      const traceId = `r-${sha256(plan.nonce).slice(0, 10)}-${String(cell).padStart(5, '0')}`
      return {
        kind: 'done',
        replies: outcome.kind === 'reply' ? [outcome.reply] : [],
        setback: outcome.kind === 'error' ? `Errors from ${model.name}, ${causeOf(call)}` : undefined,
        score() {
          if (packet.checks && outcome.kind === 'reply')
            draft.ledger = ledgerFor({ packet, version: task.version }, plan.suite, outcome.reply.text)
        },
        store(tx) {
          const traceRef = addTrace(tx, { traceId, suite: plan.suite.id, task }, [preparePart(draft)], {
            format: 'run',
            file: null,
            where: null,
          })
          tx.run('INSERT INTO run_cells VALUES (?, ?, ?)', run, cell, traceRef)
          const rows =
            plan.judge === null ? [] : (draft.ledger?.rows ?? []).filter((row) => row.decidedBy === 'judge')
          const owed = rows.map(({ check }) => ({ traceRef, taskRef: task.taskRef, check }))
          queueJudgings(tx, run, owed)
          judgings.push(...owed)
        },
      }
    },
  }
}

/** A refusal or a cut-off is the model's result, and is scored like any other answer. */
export function factsOf({ finish, model, inputTokens, outputTokens, toolCalls }: Reply): Partial<TraceFacts> {
  const details: Partial<Record<Reply['finish'], string>> = {
    refusal: 'The model refused',
    length: 'Cut off at the token limit',
  }
  return {
    status: finish === 'refusal' ? 'failed' : 'completed',
    statusDetail: details[finish] ?? null,
    modelVersion: model,
    inputTokens,
    outputTokens,
    toolCalls: toolCalls.length,
  }
}

function replyStep({ text, reasoning, toolCalls }: Reply): StepDraft {
  return {
    role: 'assistant',
    text,
    reasoning: reasoning ?? undefined,
    toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
  }
}
