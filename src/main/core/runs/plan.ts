import { randomUUID } from 'node:crypto'
import type { Params } from '#shared/api/index.ts'
import { awaitsJudge } from '#shared/ledger.ts'
import { HoldfastError } from '#shared/result.ts'
import type { TaskPacket } from '#shared/task.ts'
import { requireSuite, type SuiteDefinition } from '../suites/suites.ts'
import { type CurrentTask, currentTasks, requireTask } from '../suites/tasks.ts'
import { fold } from '../traces/fold.ts'
import { partsOf } from '../traces/parts.ts'
import type { ReadDb } from '../vault/database.ts'

export interface PlannedTask {
  id: string
  taskRef: number
  version: number
}

/** Fixed when the run is created, so that a resumed run asks the same questions whatever was edited since. */
export interface Plan {
  /** Makes the run's trace ids its own. */
  nonce: string
  suite: SuiteDefinition
  tasks: PlannedTask[]
  models: string[]
  /** `null` means one trial, with each task's pinned seed. */
  seeds: number[] | null
  /** The cells to run, where that isn't all of them. */
  only?: number[]
  judge: string | null
  maxRetries: number
}

export interface Judging {
  traceRef: number
  taskRef: number
  check: string
}

export interface Drafted {
  plan: Plan
  tasks: CurrentTask[]
  /** For a run without models: the stored rows that await a judge. */
  judgings: Judging[]
  /** Tasks left out because they have no prompt or are retired. */
  passedOver: number
}

const MAX_CELLS = 5_000_000

export function draftPlan(db: ReadDb, params: Params<'runs.create'>): Drafted {
  const suite = requireSuite(db, params.suite)
  const named = params.tasks && [...new Set(params.tasks)].map((id) => requireTask(db, suite.id, id))
  const chosen = (named ?? currentTasks(db, suite.id)).filter(
    ({ packet }) => (params.split ?? packet.split) === packet.split,
  )
  const runnable = chosen.filter(
    ({ packet }) => packet.prompt && (named || packet.retirementStatus !== 'retired'),
  )
  const models = [...new Set(params.models)]
  if (models.length === 0 && !params.judge)
    throw new HoldfastError('bad-input', 'Name at least one model, as PROVIDER/MODEL.')
  const judgings = models.length === 0 ? runnable.flatMap((task) => pendingJudgings(db, task.taskRef)) : []
  const judged = new Set(judgings.map((each) => each.taskRef))
  const tasks = runnable.filter((task) => models.length > 0 || judged.has(task.taskRef))
  if (tasks.length === 0) {
    throw new HoldfastError(
      'bad-input',
      models.length > 0
        ? 'None of these tasks has a prompt to run.'
        : 'No trace of these tasks awaits a judge.',
    )
  }
  const plan: Plan = {
    nonce: randomUUID(),
    suite,
    tasks: tasks.map(({ id, taskRef, version }) => ({ id, taskRef, version })),
    models,
    seeds: params.seeds ? [...new Set(params.seeds)] : null,
    judge: params.judge ?? null,
    maxRetries: params.maxRetries,
  }
  if (cellCount(plan) > MAX_CELLS)
    throw new HoldfastError('bad-input', `One run makes at most ${MAX_CELLS} traces.`)
  return { plan, tasks, judgings, passedOver: chosen.length - runnable.length }
}

function pendingJudgings(db: ReadDb, taskRef: number): Judging[] {
  return db
    .all<{ ref: number }>(
      'SELECT ref FROM visible_traces WHERE task_ref = ? AND score_low IS NOT NULL',
      taskRef,
    )
    .flatMap(({ ref }) =>
      (fold(partsOf(db, ref)).scoredBy?.part.ledger?.rows ?? [])
        .filter(awaitsJudge)
        .map(({ check }) => ({ traceRef: ref, taskRef, check })),
    )
}

export function codingPacketsOf(db: ReadDb, { tasks }: Plan): TaskPacket[] {
  return db
    .all<{ packet: string }>(
      `SELECT packet FROM json_each(?) j CROSS JOIN task_versions v ON v.task_ref = j.value ->> 'taskRef' AND v.version = j.value ->> 'version'
       WHERE packet -> 'coding' NOT NULL`,
      JSON.stringify(tasks),
    )
    .map(({ packet }) => JSON.parse(packet))
}

// A cell is one trace to be made. Cells are numbered by task, then model, then seed.

export function cellsPerTask({ models, seeds }: Plan): number {
  return models.length * (seeds?.length ?? 1)
}

export function cellCount(plan: Plan): number {
  return plan.only?.length ?? plan.tasks.length * cellsPerTask(plan)
}

export function plannedCells(plan: Plan): number[] {
  return plan.only ?? Array.from({ length: cellCount(plan) }, (_, cell) => cell)
}

export function cellAt(
  plan: Plan,
  cell: number,
): { task: PlannedTask; model: number; seed: number | undefined } {
  const trials = plan.seeds?.length ?? 1
  return {
    task: plan.tasks[Math.floor(cell / cellsPerTask(plan))] as PlannedTask,
    model: Math.floor(cell / trials) % plan.models.length,
    seed: plan.seeds?.[cell % trials],
  }
}
