import { copiedHoldouts } from '#core/benchmark/holdouts/copies.ts'
import { publicBenchmarkOf } from '#core/benchmark/tasks/public-benchmarks.ts'
import { revisionsOf } from '#core/benchmark/tasks/revisions.ts'
import { type TaskState, taskStates } from '#core/benchmark/tasks/states.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Selection } from '#shared/api/comparisons.ts'
import type { Reporter } from '#shared/api/events.ts'
import { type ControlsReport, readThresholds } from '#shared/model/controls.ts'
import { readComparison } from '../analysis/read.ts'
import type { StoredRow } from '../analysis/score-rows.ts'
import type { ControlTask } from './rows.ts'
import { judgeControls } from './rules.ts'
import { type TraceRow, traceRowReader } from './trace-rows.ts'

export interface SuiteRows {
  tasks: ControlTask[]
  traces: TraceRow[]
}

interface History {
  publicSince: string | null
  wasHoldout: number
  sighted: number
  /** The task's version at the latest decision, if that was to keep it and no sighting has come since. */
  keptAt: number | null
}

export function controlsOf(
  db: ReadDb,
  suite: string,
  only: Selection,
  now: Date,
  reporter?: Reporter,
): ControlsReport {
  const { thresholds, warnings } = readThresholds(requireSuite(db, suite).controls)
  const rows = readControlRows(db, suite, readComparison(db, suite, only).rows, reporter)
  const controls = judgeControls(rows, thresholds, now.toISOString())
  return { met: controls.every(({ met }) => met), controls, thresholds, warnings }
}

/** Every task of the suite, and the given traces in their order. */
export function readControlRows(
  db: ReadDb,
  suite: string,
  traces: StoredRow[],
  reporter?: Reporter,
): SuiteRows {
  const states = taskStates(db, suite)
  const rowOf = traceRowReader(db, suite, reporter)
  const ids = new Map(states.map(({ taskRef, id }) => [taskRef, id]))
  const copied = copiedHoldouts(db)
  const tasks = states.map((state, done) => {
    reporter?.progress({ label: 'Reading tasks', done, total: states.length })
    const history = historyOf(db, state.taskRef)
    const [revision = 1] = state.version > 1 ? revisionsOf(db, state.taskRef) : []
    return { ...toTask(state, history, revision), copied: copied.has(state.taskRef) || undefined }
  })
  return {
    tasks,
    traces: traces.map((trace) => rowOf(trace, ids.get(trace.task) as string)),
  }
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
