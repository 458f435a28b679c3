import { ledgerFor } from '#core/benchmark/scoring/rescore.ts'
import { isNearMiss } from '#core/benchmark/scoring/score-answer.ts'
import { isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { packetOf } from '#core/benchmark/tasks/tasks.ts'
import { type PartDraft, preparePart } from '#core/benchmark/traces/part.ts'
import { addTrace } from '#core/benchmark/traces/store.ts'
import { NOT_SENT } from '#core/benchmark/traces/traits.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { VERSION } from '#core/lib/version.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { RecordedCall } from '#shared/model/calls.ts'
import { tally } from '#shared/model/ledger.ts'
import { setupOf } from '#shared/model/model-settings.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { loadCodingTask } from '../coding/loaded-task.ts'
import type { SandboxContext } from '../coding/sandbox-context.ts'
import type { Model } from '../providers/models.ts'
import { answerOnce } from './answer-once.ts'
import { promptBytes } from './estimate.ts'
import { revisionObjection } from './pins.ts'
import { cellAt, type Judging, type Plan, seedOf } from './plan.ts'
import { queueJudgings } from './store.ts'
import type { Ask, Attempted, Work } from './work.ts'
import { workOnCode } from './work-on-code.ts'

export interface RunContext {
  db: ReadDb
  run: number
  plan: Plan
  clock(): Date
  /** Only where the run has a coding task. */
  sandboxed: SandboxContext | null
  /** The judge's waiting work, which grows as answers arrive. */
  judgings: Judging[]
}

/** One cell: has the model attempt the task, scores that with the task's rules, and stores the trace. */
export function attemptWork(
  { db, run, plan, clock, sandboxed, judgings }: RunContext,
  model: Model,
  cell: number,
): Work {
  const { task, seed: chosen } = cellAt(plan, cell)
  const packet = packetOf(db, task.taskRef, task.version)
  const seed = chosen ?? seedOf(packet)
  // Otherwise the seed only numbers the attempt, and many models would refuse it.
  const isPinned = typeof packet.pins?.seed === 'number' || (chosen !== undefined && !plan.seedsOnlyNumber)
  return {
    task,
    cell,
    key: String(cell),
    purpose: `Sent to ${model.name}`,
    firstCall: { inputTokens: promptBytes(packet), maxTokens: packet.pins?.tokenBudget ?? undefined },
    objection: (reply) => revisionObjection(model, task.id, packet, reply.model),
    async perform(ask) {
      const createdAt = clock().toISOString()
      const attempted = await attempt(db, sandboxed, model, packet, { seed, isPinned }, ask)
      if (!attempted) return { kind: 'undone' }
      const { content, work, setback } = attempted
      const draft: PartDraft = {
        ...content,
        slot: 'attempt',
        facts: {
          model: model.name,
          modelNamedBy: 'file',
          provider: model.provider.name,
          settings: setupOf(model.settings),
          source: `Holdfast ${VERSION}, run ${run}`,
          createdAt,
          runSeed: seed,
          ...content.facts,
        },
        metadata: {
          ...content.metadata,
          ...(model.settings.class && { class: model.settings.class }),
          ...notSentIn(content.calls),
        },
      }
      // Rising within a run, so that new ids land together in the index.
      const traceId = `r-${sha256(plan.nonce).slice(0, 10)}-${String(cell).padStart(5, '0')}`
      return {
        kind: 'done',
        setback,
        failure: () =>
          draft.ledger && tally(draft.ledger).passed === false
            ? isNearMiss(packet, draft.ledger, draft.output ?? '')
              ? 'of form'
              : 'plain'
            : null,
        score() {
          // Checks such as `not-contains` would give points to an answer that never came.
          if (packet.checks && draft.facts.status !== 'error' && (work || typeof draft.output === 'string'))
            draft.ledger = ledgerFor({ packet, version: task.version }, plan.suite, draft.output ?? '', work)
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

async function attempt(
  db: ReadDb,
  sandboxed: SandboxContext | null,
  model: Model,
  packet: TaskPacket,
  { seed, isPinned }: { seed: number; isPinned: boolean },
  ask: Ask,
): Promise<Attempted | null> {
  const sent = isPinned ? seed : undefined
  if (!sandboxed || !isCoding(packet)) return answerOnce(db, model, packet, sent, ask)
  const { agent } = model
  const { coding } = packet
  if (!agent || coding.kind !== 'repository') return workOnCode(sandboxed, model, packet, sent, ask)
  const { workAsAgent } = await import('./work-as-agent.ts')
  return workAsAgent(
    sandboxed,
    { agent, model, seed, codingTask: { ...loadCodingTask(db, packet), coding } },
    ask,
  )
}

/** The seed or temperature that was asked for, and that the model or its API does not take. */
function notSentIn(calls: RecordedCall[] = []): Record<string, string[]> {
  const names = (['seed', 'temperature'] as const).filter((name) =>
    calls.some(
      ({ setup, settings }) =>
        setup?.[name] !== undefined && !JSON.stringify(settings).includes(`"${name}":`),
    ),
  )
  return names.length > 0 ? { [NOT_SENT]: names } : {}
}
