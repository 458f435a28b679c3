import { summariesOf } from '#core/benchmark/traces/list.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Page } from '#shared/api/method.ts'
import type { RunGridRow } from '#shared/api/runs.ts'
import type { TraceSummary } from '#shared/model/trace.ts'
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
  const traces = db.all<{ cell: number; ref: number }>(
    `SELECT cell, trace_ref AS ref FROM run_cells
     WHERE run_ref = ? AND cell >= ? AND cell < ?`,
    run,
    after * width,
    (after + limit) * width,
  )
  const summaries = summariesOf(
    db,
    traces.map(({ ref }) => ref),
  )
  for (const { cell, ref } of traces) {
    const { traceId, counted } = summaries.get(ref) as TraceSummary
    const { score, passed, countedAs } = counted
    slotOf(cell)?.traces.push({ traceId, score, passed, isError: countedAs === 'fault' })
  }
  return {
    items: rows.filter((row) => row.cells.some((cell) => cell.planned > 0)),
    next: after + limit < plan.tasks.length ? after + limit : null,
  }
}
