import type { ReadDb } from '#core/storage/database/database.ts'
import { toPage } from '#core/storage/database/paging.ts'
import type { Page } from '#shared/api/method.ts'
import type { GridCell, GridRow } from '#shared/api/suites.ts'
import type { TaskSummary } from '#shared/model/task.ts'
import { TASK_SUMMARY_COLUMNS, withoutSecretTitle } from '../tasks/tasks.ts'

export function gridPage(db: ReadDb, suite: string, after: number, limit: number): Page<GridRow> {
  const tasks = db.all<TaskSummary & { ref: number }>(
    `SELECT ref, ${TASK_SUMMARY_COLUMNS} FROM current_tasks WHERE suite = ? AND ref > ? ORDER BY ref LIMIT ?`,
    suite,
    after,
    limit + 1,
  )
  return toPage(tasks, limit, ({ ref, ...task }) => ({
    ...withoutSecretTitle(task),
    cells: cellsOf(db, ref),
  }))
}

function cellsOf(db: ReadDb, taskRef: number): GridCell[] {
  return db
    .all<GridCell & { first: number }>(
      `SELECT model, min(ref) AS first, trace_id AS traceId, count(*) AS traces, total(passed) AS passed,
         total(status = 'error') AS errors, total(status != 'error' AND score IS NULL) AS unscored, avg(score) AS score
       FROM visible_traces WHERE task_ref = ? AND model IS NOT NULL GROUP BY model`,
      taskRef,
    )
    .map(({ first: _, ...cell }) => cell)
}
