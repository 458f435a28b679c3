import { revisionsOf } from '#core/benchmark/tasks/revisions.ts'
import { packetOf } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { cellAt, type Plan, type PlannedTask, plannedCells, seedOf } from './plan.ts'

/** The plan's cells that have no usable trace: one that is no error, made since the task was last revised. */
export function missingCells(db: ReadDb, plan: Plan): number[] {
  let known: { task: PlannedTask; made: Set<string>; pinned: number } | undefined
  return plannedCells(plan).filter((cell) => {
    const { task, model, seed } = cellAt(plan, cell)
    if (known?.task !== task)
      known = { task, made: madeOf(db, task), pinned: seedOf(packetOf(db, task.taskRef, task.version)) }
    const name = plan.models[model]
    return !known.made.has(`${seed ?? known.pinned} ${name}`)
  })
}

function madeOf(db: ReadDb, { taskRef }: PlannedTask): Set<string> {
  const rows = db.all<{ made: string }>(
    "SELECT concat(run_seed, ' ', model) AS made FROM visible_traces WHERE task_ref = ? AND task_version >= ? AND status <> 'error'",
    taskRef,
    revisionsOf(db, taskRef)[0] ?? 0,
  )
  return new Set(rows.map(({ made }) => made))
}
