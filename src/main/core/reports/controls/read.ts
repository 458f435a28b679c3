import { copiedHoldouts } from '#core/benchmark/holdouts/copies.ts'
import { publicBenchmarkOf } from '#core/benchmark/tasks/public-benchmarks.ts'
import { revisionsOf } from '#core/benchmark/tasks/revisions.ts'
import { type TaskState, taskStates } from '#core/benchmark/tasks/states.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Selection } from '#shared/api/comparisons.ts'
import type { Reporter } from '#shared/api/events.ts'
import { type ControlsReport, readThresholds } from '#shared/model/controls.ts'
import { allAttempts, type Compared } from '../analysis/comparison.ts'
import { readComparison } from '../analysis/read.ts'
import type { ControlRows, ControlTask, ControlTrace } from './rows.ts'
import { judgeControls } from './rules.ts'
import { controlTraceReader } from './trace-rows.ts'

interface History {
  publicSince: string | null
  wasHoldout: number
  sighted: number
  /** The task's version at the latest decision, if that was to keep it and no sighting has come since. */
  keptAt: number | null
}

/** `mostIds` shortens each list of culprits. */
export function controlsOf(
  db: ReadDb,
  suite: string,
  only: Selection,
  now: Date,
  reporter?: Reporter,
  mostIds = Infinity,
): ControlsReport {
  const { thresholds, warnings } = readThresholds(requireSuite(db, suite).controls)
  const listing = {
    most: mostIds,
    idOf: ({ ref }: { ref: number }) => db.value<string>('SELECT trace_id FROM traces WHERE ref = ?', ref),
  }
  const rows = readControlRows(db, suite, readComparison(db, suite, only), reporter)
  const controls = judgeControls<ControlTrace & { ref: number }>(
    { ...rows, listing },
    thresholds,
    now.toISOString(),
  )
  for (const each of controls.flatMap(({ culprits }) => culprits))
    if (each.ids.length > mostIds) each.unlisted = each.ids.splice(mostIds).length
  return { met: controls.every(({ met }) => met), controls, thresholds, warnings }
}

/** Every task of the suite, and the comparison's traces, which are read as they are taken. */
export function readControlRows(
  db: ReadDb,
  suite: string,
  compared: Compared,
  reporter?: Reporter,
): ControlRows<ControlTrace & { ref: number }> {
  const tasks = readControlTasks(db, suite, reporter)
  const traceOf = controlTraceReader(db)
  const total = compared.candidates.length * compared.tasks.size
  const attempts = allAttempts(compared).map((own, done) => {
    if (done % 1000 === 0) reporter?.progress({ label: 'Reading traces', done, total: Math.max(done, total) })
    return own.map((row) => traceOf(row, (tasks.get(row.task) as ControlTask).task))
  })
  return { tasks: [...tasks.values()], attempts }
}

/** By their refs. */
export function readControlTasks(db: ReadDb, suite: string, reporter?: Reporter): Map<number, ControlTask> {
  const states = taskStates(db, suite)
  const copied = copiedHoldouts(db)
  return new Map(
    states.map((state, done) => {
      reporter?.progress({ label: 'Reading tasks', done, total: states.length })
      const history = historyOf(db, state.taskRef)
      const [revision = 1] = state.version > 1 ? revisionsOf(db, state.taskRef) : []
      return [
        state.taskRef,
        { ...toTask(state, history, revision), copied: copied.has(state.taskRef) || undefined },
      ]
    }),
  )
}

function historyOf(db: ReadDb, taskRef: number): History {
  return db.get<History>(
    `SELECT min(created_at) FILTER (WHERE split = 'public') AS publicSince, max(split = 'holdout') AS wasHoldout,
       EXISTS (SELECT 1 FROM sightings WHERE task_ref = @taskRef) AS sighted,
       (SELECT version FROM decisions WHERE decision = 'keep' AND ref = (
          SELECT iif(kind = 'decision', subject, NULL) FROM links
          WHERE chain = @taskRef AND kind IN ('decision', 'sighting') ORDER BY seq DESC LIMIT 1
       )) AS keptAt
     FROM task_versions WHERE task_ref = @taskRef`,
    { taskRef },
  ) as History
}

function toTask(standing: TaskState, history: History, revision: number): ControlTask {
  const { id: task, split, retired, leaked, replaced, replacedByHoldout, status } = standing
  const isPublic = split === 'public'
  return {
    task,
    split,
    retired,
    leaked,
    replaced,
    unsealed: isPublic && history.wasHoldout === 1 && !replacedByHoldout,
    publicSince: isPublic ? history.publicSince : null,
    circulated: history.sighted === 1 || (!isPublic && history.publicSince !== null),
    proposed: status === 'proposed',
    kept: history.keptAt !== null && history.keptAt >= revision,
    benchmark: standing.drawnFrom === 'original' ? undefined : publicBenchmarkOf(task),
  }
}
