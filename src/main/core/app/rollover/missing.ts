import { rolloverMarks } from '#core/benchmark/suites/rollovers.ts'
import { uncountedTasks } from '#core/benchmark/tasks/states.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { currentTasks } from '#core/benchmark/tasks/tasks.ts'
import { previousBrief } from '#core/reports/briefs/store.ts'
import { suitsAgents } from '#core/sources/agents/entries.ts'
import { usableTraces, usualSeeds } from '#core/sources/runs/missing.ts'
import { proposeRun, runnableHere, type Wanted } from '#core/sources/runs/propose.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ProposedRun } from '#shared/api/audit.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { parseEntry } from '#shared/text/agent-entries.ts'

export function planMissing(job: Job, params: Params<'rollover.planMissing'>): ProposedRun {
  const { db } = job.vault
  const { id } = requireSuite(db, params.suite)
  const since = params.keepResults ? 0 : (rolloverMarks(db, id).at(-1)?.lastTrace ?? 0)
  const { wanted, warnings } = db.snapshot((at) => missingOf(at, id, since, params.models))
  if (wanted.length === 0)
    throw new HoldfastError('bad-input', warnings.join('\n') || 'No attempt is missing.')
  return proposeRun(job.vault, params, wanted, warnings)
}

/** Each model needs as many trials on every counted task as it usually had. Only those after the trace `since` count. */
export function missingOf(
  db: ReadDb,
  suite: string,
  since: number,
  named?: string[],
): { wanted: Wanted[]; warnings: string[] } {
  const all = new Map(currentTasks(db, suite).map((task) => [task.taskRef, task]))
  const uncounted = uncountedTasks(db, suite)
  const tasks = [...all.values()]
    .filter(({ taskRef }) => !uncounted.has(taskRef))
    .map((task) => ({
      task,
      usable: Map.groupBy(usableTraces(db, task.taskRef, since), ({ model }) => model),
    }))
  const made = db.all<{ model: string; task: number; runSeed: number | null }>(
    'SELECT DISTINCT model, task_ref AS task, run_seed AS runSeed FROM visible_traces WHERE suite = ? AND model NOT NULL',
    suite,
  )
  const byModel = Map.groupBy(made, ({ model }) => model)
  const cells = [...new Set(named ?? modelsInUse(db, suite))].flatMap((model) => {
    const seedsFor = usualSeeds(byModel.get(model) ?? [], all)
    const suited = parseEntry(model) ? tasks.filter(({ task }) => suitsAgents(task.packet)) : tasks
    return suited.flatMap(({ task, usable }) => {
      const had = new Set(usable.get(model)?.map(({ runSeed }) => runSeed))
      return seedsFor(task)
        .filter((seed) => !had.has(seed))
        .slice(0, Math.max(0, seedsFor(task).length - had.size))
        .map((seed) => ({ task: task.id, model, seed }))
    })
  })
  return runnableHere(db, suite, cells)
}

/** The models that ran a counted task, and those of the last brief, since all of a model's tasks may have retired. */
function modelsInUse(db: ReadDb, suite: string): string[] {
  const last = previousBrief(db, suite)
  const tried = db.all<{ model: string }>(
    `SELECT DISTINCT model FROM visible_traces
     WHERE suite = ? AND model NOT NULL AND task_ref NOT IN (SELECT value FROM json_each(?))`,
    suite,
    JSON.stringify(last ? [...uncountedTasks(db, suite).keys()] : []),
  )
  return [...new Set([...(last?.models ?? []), ...tried].map(({ model }) => model))].sort()
}
