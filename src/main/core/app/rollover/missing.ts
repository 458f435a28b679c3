import { revisionsOf } from '#core/benchmark/tasks/revisions.ts'
import { uncountedTasks } from '#core/benchmark/tasks/states.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { type CurrentTask, currentTasks } from '#core/benchmark/tasks/tasks.ts'
import { previousBrief } from '#core/reports/briefs/store.ts'
import { suitsAgents } from '#core/sources/agents/entries.ts'
import { DEFAULT_SEED, seedOf } from '#core/sources/runs/plan.ts'
import { proposeRun, runnableTest, type Wanted } from '#core/sources/runs/propose.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ProposedRun } from '#shared/api/audit.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { parseEntry } from '#shared/text/agent-entries.ts'
import { counted } from '#shared/text/display.ts'
import { listed } from '#shared/text/rollover-summary.ts'

interface Made {
  model: string
  taskRef: number
  version: number
  seed: number | null
}

/** Stands for one trial with whatever seed the task pins. */
const PINNED = 'pinned'

export function planMissing(job: Job, params: Params<'rollover.planMissing'>): ProposedRun {
  const { db } = job.vault
  const { wanted, warnings } = db.snapshot((at) =>
    missingOf(at, requireSuite(at, params.suite).id, params.models),
  )
  if (wanted.length === 0) throw new HoldfastError('bad-input', warnings.join('\n') || 'No cell is missing.')
  return proposeRun(job.vault, params, wanted, warnings)
}

/** Each model needs as many trials on every counted task as it usually had. An error doesn't count as a trial. */
export function missingOf(
  db: ReadDb,
  suite: string,
  named?: string[],
): { wanted: Wanted[]; warnings: string[] } {
  const all = new Map(currentTasks(db, suite).map((task) => [task.taskRef, task]))
  const uncounted = uncountedTasks(db, suite)
  const tasks = [...all.values()]
    .filter(({ taskRef }) => !uncounted.has(taskRef))
    .map((task) => ({ ...task, since: (task.version > 1 && revisionsOf(db, task.taskRef)[0]) || 1 }))
  const made = db.all<Made>(
    `SELECT DISTINCT model, task_ref AS taskRef, task_version AS version, run_seed AS seed
     FROM visible_traces WHERE suite = ? AND model NOT NULL AND status != 'error'`,
    suite,
  )
  const byModel = Map.groupBy(made, ({ model }) => model)
  const cells = [...new Set(named ?? modelsInUse(db, suite))].flatMap((model) => {
    const own = Map.groupBy(byModel.get(model) ?? [], ({ taskRef }) => taskRef)
    const usual = usualSeeds(own, all)
    const suited = parseEntry(model) ? tasks.filter(({ packet }) => suitsAgents(packet)) : tasks
    return suited.flatMap((task) => {
      const had = new Set(
        (own.get(task.taskRef) ?? []).flatMap((each) => (each.version >= task.since ? [each.seed] : [])),
      )
      return usual
        .map((seed) => (seed === PINNED ? pinnedSeed(task) : seed))
        .filter((seed) => !had.has(seed))
        .slice(0, Math.max(0, usual.length - had.size))
        .map((seed) => ({ task, model, seed }))
    })
  })
  const isRunnable = runnableTest(db)
  const { here = [], elsewhere = [] } = Object.groupBy(cells, ({ model, task }) =>
    isRunnable(model) && task.packet.prompt ? 'here' : 'elsewhere',
  )
  const warning = `${counted(elsewhere.length, 'missing cell')} of ${listed([...new Set(elsewhere.map(({ model }) => model))])} can't be run here, for want of a provider, an agent or a prompt. Run them where the others were run, and import them.`
  return {
    wanted: here.map(({ task, model, seed }) => ({ task: task.id, model, seed })),
    warnings: elsewhere.length > 0 ? [warning] : [],
  }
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

/** The seeds that most of a model's tasks had; of two as common, the longer list. */
function usualSeeds(own: Map<number, Made[]>, tasks: Map<number, CurrentTask>): (number | typeof PINNED)[] {
  const lists = [...own].map(([taskRef, made]): (number | typeof PINNED)[] => {
    const seeds = [...new Set(made.flatMap(({ seed }) => seed ?? []))].sort((a, b) => a - b)
    return seeds.every((seed) => seed === pinnedSeed(tasks.get(taskRef))) ? [PINNED] : seeds
  })
  const [commonest] = [...Map.groupBy(lists, String).values()].sort(
    (a, b) => b.length - a.length || Number(b[0]?.length) - Number(a[0]?.length),
  )
  return commonest?.[0] ?? [PINNED]
}

function pinnedSeed(task: CurrentTask | undefined): number {
  return task ? seedOf(task.packet) : DEFAULT_SEED
}
