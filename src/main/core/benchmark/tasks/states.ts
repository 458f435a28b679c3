import type { ReadDb } from '#core/storage/database/database.ts'
import { DRAWN_FROM_LABELS, type DrawnFrom, isCounted, type Split } from '#shared/model/task.ts'
import { packetOf } from './tasks.ts'

interface Row {
  taskRef: number
  id: string
  version: number
  split: Split
  status: string | null
  drawnFrom: DrawnFrom | null
  source: string | null
  replaces: string | null
}

export interface TaskState extends Row {
  retired: boolean
  leaked: boolean
  replaced: boolean
  /** Whether a holdout is among the variants that have taken over from it. */
  replacedByHoldout: boolean
}

/** Why each task that has no part in any score is left out, by its ref. */
export function uncountedTasks(db: ReadDb, suite: string): Map<number, string> {
  const mayBeLeftOut = `SELECT 1 FROM tasks k JOIN task_versions v ON v.task_ref = k.ref
    WHERE suite = ? AND coalesce(retirement_status, packet ->> 'drawnFrom', packet ->> 'source') NOT NULL`
  if (!db.get(mayBeLeftOut, suite)) return new Map()
  return new Map(
    taskStates(db, suite)
      .filter((task) => !isCounted(task))
      .map((task) => [
        task.taskRef,
        task.retired ? 'Retired' : `Drawn from ${DRAWN_FROM_LABELS[originOf(task)]}, with no replacement`,
      ]),
  )
}

export function taskStates(db: ReadDb, suite: string): TaskState[] {
  const tasks = db
    .all<Row>(
      `SELECT ref AS taskRef, id, version, split, lower(trim(retirement_status)) AS status,
         packet ->> 'drawnFrom' AS drawnFrom, packet ->> 'source' AS source, packet ->> 'replaces' AS replaces
       FROM current_tasks WHERE suite = ? ORDER BY ref`,
      suite,
    )
    .map((row) => ({ ...row, retired: row.status === 'retired', leaked: originOf(row) !== 'original' }))
  const byReplaced = Map.groupBy(tasks, ({ replaces }) => replaces)
  return tasks.map((task) => {
    // A set visits what is added while it is walked, and each once, so a circle of replacements ends.
    const line = new Set([task])
    for (const { id } of line) for (const next of byReplaced.get(id) ?? []) line.add(next)
    const variants = [...line].filter(
      (each) =>
        each !== task && !each.retired && !each.leaked && questionOf(db, each) !== questionOf(db, task),
    )
    return {
      ...task,
      replaced: variants.length > 0,
      replacedByHoldout: variants.some(({ split }) => split === 'holdout'),
    }
  })
}

/** Warns of each of these newly public tasks that no holdout replaces. */
export function unsealingWarnings(db: ReadDb, suite: string, ids: string[]): string[] {
  return (ids.length > 0 ? taskStates(db, suite) : [])
    .filter(({ id, replacedByHoldout }) => ids.includes(id) && !replacedByHoldout)
    .map(
      ({ id }) =>
        `${id} has no replacement, so the freshness control is unmet until a new holdout says "replaces: ${id}".`,
    )
}

/** What a task asks. A task with the same prompt and files as the one it replaces is no variant. */
function questionOf(db: ReadDb, { taskRef, version }: Row): string {
  const { prompt, files = [] } = packetOf(db, taskRef, version)
  return JSON.stringify([prompt, files.map(({ sha256 }) => sha256)])
}

/** Where `drawnFrom` is unstated, a `source` that begins with one of its values stands for it. */
function originOf({ drawnFrom, source }: Row): DrawnFrom {
  if (drawnFrom) return drawnFrom
  const words = (source ?? '').toLowerCase().replace(/[\s_]+/g, '-')
  const named = /^(?:an?-)?(public-example|vendor-demo|contaminated)/.exec(words)?.[1]
  return (named as DrawnFrom | undefined) ?? 'original'
}
