import type { SuiteDefinition } from '#core/benchmark/tasks/suites.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { PlannedTask } from './plan.ts'
import { addRun } from './store.ts'
export interface MadeTrace {
  ref: number
  task: PlannedTask
  model: string
  seed: number
  costUsd: number
}

/** Files traces that were recorded elsewhere as one run, which holds every model and seed for each of its tasks. */
export function addFinishedRun(tx: WriteDb, suite: SuiteDefinition, traces: MadeTrace[]): void {
  const tasks = [...new Map(traces.map(({ task }) => [task.taskRef, task])).values()]
  const models = [...new Set(traces.map(({ model }) => model))]
  const seeds = [...new Set(traces.map(({ seed }) => seed))]
  const run = addRun(
    tx,
    { nonce: 'recorded', suite, tasks, models, seeds, judge: null, maxRetries: 0 },
    { concurrency: 1, capUsd: null },
  )
  for (const { ref, task, model, seed } of traces) {
    const row = tasks.findIndex(({ taskRef }) => taskRef === task.taskRef)
    const cell = (row * models.length + models.indexOf(model)) * seeds.length + seeds.indexOf(seed)
    tx.run('INSERT INTO run_cells VALUES (?, ?, ?)', run, cell, ref)
  }
  const spent = traces.reduce((sum, { costUsd }) => sum + costUsd, 0)
  tx.run(
    "UPDATE run_states SET state = 'finished', spent_usd = ?, charged_usd = ? WHERE run_ref = ?",
    spent,
    spent,
    run,
  )
}
