import type { SuiteDefinition } from '#core/benchmark/tasks/suites.ts'
import type { CurrentTask } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Agent } from '#shared/api/agents.ts'
import type { Question } from '#shared/model/finding.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { parseEntry } from '#shared/text/agent-entries.ts'
import { type Model, resolveModel } from '../providers/models.ts'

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
  /** The agent behind each of `models` that has one. */
  agents?: Record<string, Agent>
  /** `null` means one trial, with each task's pinned seed. */
  seeds: number[] | null
  /** Holdfast chose its one seed, as the number of a first attempt, and nobody pinned it. */
  seedsOnlyNumber?: true
  /** The cells to run, where that isn't all of them. */
  only?: number[]
  /** The runs whose missing results it supplies. */
  completes?: number[]
  judge: string | null
  /** What the judge is asked about each trace, in a run that decides no checks. */
  question?: Question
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

export const DEFAULT_SEED = 1

/** A task's seed where the run names none. */
export function seedOf({ pins }: TaskPacket): number {
  return pins?.seed ?? DEFAULT_SEED
}

/** One of the plan's `models`, with its agent if it has one. */
export function modelOf(db: ReadDb, { agents }: Plan, name: string): Model {
  const agent = agents?.[name]
  const called = agent && parseEntry(name)?.model
  return called ? { ...resolveModel(db, called), name, agent } : resolveModel(db, name)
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
