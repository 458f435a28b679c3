import type { ReadDb } from '#core/storage/database/database.ts'
import { cellAt, type Plan, plannedCells } from './plan.ts'

/** Each of the suite's runs, oldest first, with the runs whose missing results it was made for. */
export function runsCompleted(db: ReadDb, suite: string): Map<number, number[]> {
  const runs = db.all<{ run: number; rerunOf: number | null; completes: string | null }>(
    "SELECT ref AS run, rerun_of AS rerunOf, plan -> 'completes' AS completes FROM runs WHERE suite = ? ORDER BY ref",
    suite,
  )
  return new Map(
    runs.map(({ run, rerunOf, completes }) => [
      run,
      rerunOf === null ? JSON.parse(completes ?? '[]') : [rerunOf],
    ]),
  )
}

/** The refs of the tasks that each unfinished run has set each of its models. */
export function plannedTasks(db: ReadDb, suite: string): Map<number, Map<string, number[]>> {
  const runs = db.all<{ run: number; plan: string }>(
    `SELECT ref AS run, plan FROM runs JOIN run_states ON run_ref = ref
     WHERE suite = ? AND state NOT IN ('finished', 'cancelled')`,
    suite,
  )
  return new Map(runs.map(({ run, plan }) => [run, tasksByModel(JSON.parse(plan))]))
}

function tasksByModel(plan: Plan): Map<string, number[]> {
  const cells = Map.groupBy(
    plannedCells(plan).map((cell) => cellAt(plan, cell)),
    ({ model }) => model,
  )
  return new Map(
    plan.models.map((name, index) => [name, (cells.get(index) ?? []).map(({ task }) => task.taskRef)]),
  )
}
