import type { ReadDb } from '#core/storage/database/database.ts'
import type { Page } from '#shared/api/method.ts'
import type { RunGridRow } from '#shared/api/runs.ts'
import { cellAt, cellsPerTask } from './plan.ts'
import { planOf } from './store.ts'

/** `after` counts the tasks to pass over. */
export function runGrid(
  db: ReadDb,
  run: number,
  isRunning: boolean,
  after: number,
  limit: number,
): Page<RunGridRow> {
  const plan = planOf(db, run)
  const width = cellsPerTask(plan)
  const planned = plan.only ? 0 : (plan.seeds?.length ?? 1)
  const rows = plan.tasks.slice(after, after + limit).map(
    ({ id }): RunGridRow => ({
      task: id,
      cells: plan.models.map(() => ({ planned, running: 0, traces: [] })),
    }),
  )
  const slotOf = (cell: number): RunGridRow['cells'][number] | undefined =>
    rows[Math.floor(cell / width) - after]?.cells[cellAt(plan, cell).model]
  const count = (cells: number[], field: 'planned' | 'running'): void => {
    for (const slot of cells.map(slotOf)) if (slot) slot[field] += 1
  }
  count(plan.only ?? [], 'planned')
  if (isRunning)
    count(JSON.parse(db.value('SELECT in_flight FROM run_states WHERE run_ref = ?', run)), 'running')
  const traces = db.all<{
    cell: number
    traceId: string
    score: number | null
    passed: number | null
    status: string
  }>(
    `SELECT cell, trace_id AS traceId, score, passed, status FROM run_cells c JOIN traces t ON t.ref = c.trace_ref
     WHERE run_ref = ? AND cell >= ? AND cell < ?`,
    run,
    after * width,
    (after + limit) * width,
  )
  for (const { cell, traceId, score, passed, status } of traces) {
    slotOf(cell)?.traces.push({
      traceId,
      score,
      passed: passed === null ? null : passed === 1,
      isError: status === 'error',
    })
  }
  return {
    items: rows.filter((row) => row.cells.some((cell) => cell.planned > 0)),
    next: after + limit < plan.tasks.length ? after + limit : null,
  }
}
