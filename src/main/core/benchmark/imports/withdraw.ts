import { record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Withdrawal } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { refreshSummary } from '../traces/store.ts'
import { listImports, withdrawalRecord } from './history.ts'

const FILES_OF_IMPORT = '(SELECT ref FROM imports WHERE batch = @batch)'
/** SQL for the refs of the traces that the import `@batch` made. */
export const TRACES_OF_IMPORT = `(SELECT t.ref FROM parts p JOIN traces t ON t.ref = p.trace_ref AND t.import_ref = p.import_ref
  WHERE p.import_ref IN ${FILES_OF_IMPORT})`

export function requireStandingImport(db: ReadDb, suite: string, batch: number): void {
  const past = listImports(db, suite).find((each) => each.import === batch)
  if (!past) throw new HoldfastError('not-found', `The suite ${suite} has no import ${batch}.`)
  if (past.withdrawnAt) throw new HoldfastError('bad-input', `Import ${batch} is withdrawn already.`)
}

/** Takes an import out of every list and figure. Its rows stay, so that the chains still hold. */
export function withdraw(
  tx: WriteDb,
  { suite, import: batch, reason }: Params<'imports.withdraw'>,
  job: Job,
): Withdrawal {
  const files = tx.value<string>(`SELECT json_group_array(ref) FROM ${FILES_OF_IMPORT}`, { batch })
  const traces = tx.value<number>(`SELECT count(DISTINCT ref) FROM ${TRACES_OF_IMPORT}`, { batch })
  const sql = 'INSERT INTO withdrawals (batch, files, traces, reason, created_at) VALUES (?, ?, ?, ?, ?)'
  record(tx, withdrawalRecord, tx.run(sql, batch, files, traces, reason, tx.now))
  tx.run(`INSERT INTO withdrawn_imports ${FILES_OF_IMPORT.slice(1, -1)}`, { batch })
  tx.run(
    `UPDATE traces SET withdrawn_suite = suite, withdrawn_id = trace_id, suite = '', trace_id = char(10) || ref WHERE ref IN ${TRACES_OF_IMPORT}`,
    { batch },
  )
  const touched = tx.all<{ ref: number; stays: number }>(
    `SELECT DISTINCT t.ref, t.suite != '' AS stays FROM parts p JOIN traces t ON t.ref = p.trace_ref
     WHERE p.import_ref IN ${FILES_OF_IMPORT} AND t.import_ref != p.import_ref`,
    { batch },
  )
  for (const [done, { ref }] of touched.entries()) {
    job.progress({ label: 'Withdrawing', done, total: touched.length })
    refreshSummary(tx, ref)
  }
  return {
    import: batch,
    traces,
    changed: touched.filter(({ stays }) => stays).length,
    tasks: withdrawTasks(tx, suite),
  }
}

/** A task is withdrawn with all its versions or not at all: dropping only the newest could make a holdout public again. */
function withdrawTasks(tx: WriteDb, suite: string): number {
  const tasks = tx.all<{ ref: number }>(
    `SELECT ref FROM current_tasks k WHERE suite = ?
       AND NOT EXISTS (SELECT 1 FROM task_versions WHERE task_ref = k.ref AND import_ref NOT IN withdrawn_imports)
       AND NOT EXISTS (SELECT 1 FROM traces WHERE task_ref = k.ref AND suite != '')
       AND NOT EXISTS (SELECT 1 FROM sealed_tasks WHERE task_ref = k.ref)`,
    suite,
  )
  for (const { ref } of tasks) tx.run('UPDATE task_versions SET withdrawn = 1 WHERE task_ref = ?', ref)
  return tasks.length
}
