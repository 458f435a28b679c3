import type { ReadDb } from '#core/storage/database/database.ts'
import type { Pins } from '#shared/model/task.ts'
import { isOffPin, type TaskHistory, taskHistory, UNCHANGED } from '../tasks/answered.ts'
import type { Traits } from './traits.ts'

export interface Answering {
  taskRef: number
  taskVersion: number
  model: string | null
}

/** How a trace stands to its task as that now is. */
export interface AgainstTask {
  earlier: boolean
  /** Its ledger was made by checks that have since changed. */
  stale: boolean
  offPin: boolean
}

const CURRENT: AgainstTask = { earlier: false, stale: false, offPin: false }

/** For one read of many traces. It reads each task once, and given their suite, only those with pins or revisions. */
export function againstTaskReader(
  db: ReadDb,
  suite?: string,
): (trace: Answering, traits: Traits) => AgainstTask {
  const sql = `SELECT k.ref FROM tasks k JOIN task_versions v ON v.task_ref = k.ref
    WHERE suite = ? AND (version > 1 OR (import_ref = 0 AND packet -> 'pins' NOT NULL))`
  const telling =
    suite === undefined ? undefined : new Set(db.all<{ ref: number }>(sql, suite).map(({ ref }) => ref))
  const tasks = new Map<number, { history: TaskHistory; pins: Map<number, Pins> } | null>()
  function taskAt(taskRef: number): ReturnType<typeof tasks.get> {
    if (tasks.has(taskRef)) return tasks.get(taskRef)
    const versions = db.all<{ version: number; pins: string | null }>(
      "SELECT version, packet -> 'pins' AS pins FROM task_versions WHERE task_ref = ? AND (import_ref = 0 OR version > 1)",
      taskRef,
    )
    const task =
      versions.length === 0
        ? null
        : {
            history: versions.some(({ version }) => version > 1) ? taskHistory(db, taskRef) : UNCHANGED,
            pins: new Map(versions.map(({ version, pins }) => [version, JSON.parse(pins ?? '{}')])),
          }
    tasks.set(taskRef, task)
    return task
  }
  return ({ taskRef, taskVersion, model }, { scoredVersion = 0, modelVersion }) => {
    const task = telling?.has(taskRef) !== false && taskAt(taskRef)
    if (!task) return CURRENT
    const earlier = task.history.earlier.has(taskVersion)
    return {
      earlier,
      stale: !earlier && task.history.otherChecks.has(scoredVersion),
      offPin: isOffPin(task.pins.get(taskVersion), model, modelVersion),
    }
  }
}
