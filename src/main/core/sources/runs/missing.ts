import { rolloverMarks } from '#core/benchmark/suites/rollovers.ts'
import { type CurrentTask, packetOf } from '#core/benchmark/tasks/tasks.ts'
import { type Answering, againstTaskReader } from '#core/benchmark/traces/against-task.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { setupOf } from '#shared/model/model-settings.ts'
import { cellAt, DEFAULT_SEED, modelOf, type Plan, type PlannedTask, plannedCells, seedOf } from './plan.ts'

/** The plan's cells that have no usable trace since the last rollover: one that is no fault, and answers the task as it now is. */
export function missingCells(db: ReadDb, plan: Plan): number[] {
  const since = rolloverMarks(db, plan.suite.id).at(-1)?.lastTrace ?? 0
  const setups = plan.models.map((name) => setupOf(modelOf(db, plan, name).settings))
  let known: { task: PlannedTask; made: Set<string>; pinned: number } | undefined
  return plannedCells(plan).filter((cell) => {
    const { task, model, seed } = cellAt(plan, cell)
    if (known?.task !== task)
      known = {
        task,
        made: madeOf(db, task, since),
        pinned: seedOf(packetOf(db, task.taskRef, task.version)),
      }
    const attempt = `${seed ?? known.pinned} ${plan.models[model]}`
    return !known.made.has(attempt) && !known.made.has(`${attempt} ${setups[model]}`)
  })
}

/** A trace of other settings is another candidate's. One that states none serves for any. */
function madeOf(db: ReadDb, { taskRef }: PlannedTask, since: number): Set<string> {
  return new Set(
    usableTraces(db, taskRef, since).map(({ runSeed, model, traits }) =>
      [runSeed ?? '', model, JSON.parse(traits).settings ?? []].flat().join(' '),
    ),
  )
}

/** Of one task, after the trace `since`. */
export function usableTraces(
  db: ReadDb,
  taskRef: number,
  since: number,
): { model: string | null; runSeed: number | null; traits: string }[] {
  const againstTask = againstTaskReader(db)
  return db
    .all<Answering & { runSeed: number | null; traits: string }>(
      `SELECT task_ref AS taskRef, task_version AS taskVersion, model, run_seed AS runSeed, traits
       FROM visible_traces WHERE task_ref = ? AND ref > ? AND status != 'error'`,
      taskRef,
      since,
    )
    .filter((trace) => {
      const { earlier, offPin } = againstTask(trace, JSON.parse(trace.traits))
      return !earlier && !offPin
    })
}

/** The seeds that most of a model's tasks had; of two lists as common, the longer. One trial takes its task's own seed. */
export function usualSeeds(
  traces: { task: number; runSeed: number | null }[],
  tasks: Map<number, CurrentTask>,
): (task: CurrentTask) => number[] {
  const lists = [...Map.groupBy(traces, ({ task }) => task)].map(([taskRef, own]) => {
    const seeds = [...new Set(own.flatMap(({ runSeed }) => runSeed ?? []))].sort((a, b) => a - b)
    const packet = tasks.get(taskRef)?.packet
    return seeds.every((seed) => seed === (packet ? seedOf(packet) : DEFAULT_SEED)) ? [] : seeds
  })
  const [[usual = []] = []] = [...Map.groupBy(lists, String).values()].sort(
    (a, b) => b.length - a.length || Number(b[0]?.length) - Number(a[0]?.length),
  )
  return ({ packet }) => (usual.length > 0 ? usual : [seedOf(packet)])
}
