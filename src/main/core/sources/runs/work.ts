import type { CodeWork } from '#core/benchmark/scoring/answer.ts'
import type { PartDraft, StepDraft } from '#core/benchmark/traces/part.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { RecordedCall } from '#shared/model/calls.ts'
import type { OwnEnding } from '#shared/model/trace.ts'
import type { Model } from '../providers/models.ts'
import type { Route } from '../providers/wire/adapter.ts'
import type { CallEnding, Reply } from '../providers/wire/call.ts'
import { CUT_AT_BUDGET } from '../providers/wire/fault.ts'
import type { PlannedTask } from './plan.ts'
import type { Question } from './request.ts'

export interface Answered {
  outcome: Exclude<CallEnding, { kind: 'pause' | 'cancelled' }>
  call: RecordedCall
  /** Set where the answer was kept from before a pause: the messages since the last reply, as the model then saw them. */
  heard?: StepDraft[]
}

/**
 * Asks the model. `null` means that the run is pausing: the work is left undone, and a resume feeds it the same
 * answers up to here. An agent's call names its route.
 */
export type Ask = (question: Question, route?: Route) => Promise<Answered | null>

export class CallFailed extends Error {
  readonly call: RecordedCall
  /** Set where the failure is the model's own. */
  readonly endedBy: OwnEnding | undefined
  constructor(message: string, call: RecordedCall, endedBy?: OwnEnding) {
    super(message)
    this.endedBy = endedBy
    this.call = call
  }
}

/** Why a call ended in an error. Unlike the error's message, it can't quote a holdout. */
export function causeOf({ exchanges }: RecordedCall): string {
  return exchanges.at(-1)?.fault ?? 'the request could not be sent'
}

export function wasCut({ exchanges }: RecordedCall): boolean {
  return exchanges.at(-1)?.fault === CUT_AT_BUDGET
}

/** What came of a model's attempt at a task, before it is scored. */
export interface Attempted {
  content: Omit<PartDraft, 'slot'>
  work?: CodeWork
  setback?: string
}

/** One thing that a run has to do: get a model's answer, or a judge's verdict. */
export interface Work {
  task: PlannedTask
  /** Its name within the run. */
  key: string
  /** For the live grid. A judging has none. */
  cell?: number
  /** It is a question about a transcript, which may quote any file of the task. */
  showsSnapshot?: boolean
  /** Its reason in the list of exposures. */
  purpose: string
  /** About the size of its first call, for which room under the cap is held when it starts. */
  firstCall: { inputTokens: number; maxTokens?: number }
  /** Why a reply must not be used, which pauses its model. */
  objection?(reply: Reply): string | null
  perform(ask: Ask): Promise<Performed>
}

export type Performed =
  /**
   * `score` runs before the write lock is taken, and may be repeated. `store` makes the work done.
   * `setback` says why it brought no answer or verdict, in words that never quote the server.
   * `failure` says, once it is scored, whether it failed and if only by its form.
   */
  | {
      kind: 'done'
      setback?: string
      score?(): void
      failure?(): 'plain' | 'of form' | null
      store(tx: WriteDb): void
    }
  /** The work is still to do, and a resume will find it. */
  | { kind: 'undone' }

/** The work that waits for one model. */
export interface ModelQueue {
  model: Model
  /** Each is built only when its turn comes, so that a run is never held in memory. */
  waiting: { count(): number; peek(): Work; take(): void }
  active: number
  /** Set once a reply of its model has met an objection. */
  halted?: boolean
}

export function queueFor<Item>(model: Model, items: Item[], toWork: (item: Item) => Work): ModelQueue {
  let next = 0
  let built: Work | undefined
  return {
    model,
    active: 0,
    waiting: {
      count: () => items.length - next,
      peek() {
        built ??= toWork(items[next] as Item)
        return built
      },
      take() {
        built = undefined
        next += 1
      },
    },
  }
}
