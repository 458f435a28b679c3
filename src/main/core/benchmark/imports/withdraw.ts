import { record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Withdrawal } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { IS_REPLACED } from '../traces/record.ts'
import { refreshSummary } from '../traces/store.ts'
import { addReplacement, listImports, replacementRecord, withdrawalRecord } from './history.ts'
import { restateTask } from './statements.ts'

const FILES_OF_IMPORT = '(SELECT ref FROM imports WHERE batch = @batch)'
const STANDS = 'import_ref NOT IN withdrawn_imports'

/** SQL for the refs of the traces that the import `@batch` made or has taken over. */
const OWN_TRACES = `(SELECT t.ref FROM parts p JOIN traces t ON t.ref = p.trace_ref AND t.import_ref = p.import_ref
  WHERE p.import_ref IN ${FILES_OF_IMPORT})`

export function requireStandingImport(db: ReadDb, suite: string, batch: number): void {
  const past = listImports(db, suite).find((each) => each.import === batch)
  if (!past) throw new HoldfastError('not-found', `The suite ${suite} has no import ${batch}.`)
  if (past.withdrawnAt) throw new HoldfastError('bad-input', `Import ${batch} is withdrawn already.`)
}

/**
 * Leaves the suite as it would be without an import. Its rows stay, so that the chains still hold.
 * `beforeHiding` is given the traces that no other import holds, and may throw to refuse.
 */
export function withdraw(
  tx: WriteDb,
  { suite, import: batch, reason }: Params<'imports.withdraw'>,
  job: Job,
  beforeHiding: (traceRefs: number[]) => void,
): Withdrawal {
  const refs = (sql: string): number[] => tx.all<{ ref: number }>(sql, { batch }).map(({ ref }) => ref)
  const files = tx.value<string>(`SELECT json_group_array(ref) FROM ${FILES_OF_IMPORT}`, { batch })
  tx.run(`INSERT INTO withdrawn_imports ${FILES_OF_IMPORT.slice(1, -1)}`, { batch })

  const own = refs(`SELECT ref FROM traces WHERE suite != '' AND ref IN ${OWN_TRACES}`)
  const touched = refs(`SELECT DISTINCT trace_ref AS ref FROM parts WHERE import_ref IN ${FILES_OF_IMPORT}`)
  passOnReplacements(tx, batch)
  passOnTraces(tx, batch)
  const leaving = refs(`SELECT ref FROM traces WHERE suite != '' AND ref IN ${OWN_TRACES}`)
  beforeHiding(leaving)

  const sql = 'INSERT INTO withdrawals (batch, files, traces, reason, created_at) VALUES (?, ?, ?, ?, ?)'
  record(tx, withdrawalRecord, tx.run(sql, batch, files, leaving.length, reason, tx.now))
  tx.run(
    `UPDATE traces SET withdrawn_suite = @suite, withdrawn_id = trace_id, suite = '', trace_id = char(10) || ref
     WHERE ref IN ${OWN_TRACES}`,
    { batch, suite },
  )
  const restored = refs(
    `UPDATE traces AS t SET suite = withdrawn_suite, withdrawn_suite = NULL, withdrawn_id = NULL
     WHERE ref IN (SELECT trace_ref FROM replacements WHERE import_ref IN ${FILES_OF_IMPORT})
       AND suite = '' AND ${STANDS} AND NOT ${IS_REPLACED} RETURNING ref`,
  )

  // A trace that leaves whole, with nothing of another import, is summed up as it was.
  const mixed =
    "SELECT 1 FROM traces t JOIN parts p ON p.trace_ref = t.ref WHERE t.ref = ? AND (t.suite != '' OR p.import_ref != t.import_ref)"
  for (const [done, ref] of touched.entries()) {
    job.progress({ label: 'Withdrawing', done, total: touched.length })
    if (tx.get(mixed, ref)) refreshSummary(tx, ref)
  }
  const changed = refs(
    `SELECT DISTINCT t.ref FROM parts p JOIN traces t ON t.ref = p.trace_ref WHERE t.suite != '' AND p.import_ref IN ${FILES_OF_IMPORT}`,
  )
  return {
    import: batch,
    traces: leaving.length,
    kept: own.length - leaving.length,
    changed: changed.length,
    restored: restored.length,
    tasks: tasksOf(tx, suite, batch).filter((task) => !restateTask(tx, suite, task)).length,
  }
}

/** What another import also held becomes that import's. */
function passOnTraces(tx: WriteDb, batch: number): void {
  const holder = `(SELECT min(import_ref) FROM held_parts WHERE part_ref = p.ref AND ${STANDS})`
  tx.run(
    `UPDATE parts AS p SET import_ref = ${holder} WHERE import_ref IN ${FILES_OF_IMPORT} AND ${holder} IS NOT NULL`,
    { batch },
  )
  const heir = `(SELECT min(import_ref) FROM parts WHERE trace_ref = t.ref AND import_ref != 0 AND ${STANDS} AND slot != 'naming')`
  tx.run(
    `UPDATE traces AS t SET import_ref = ${heir} WHERE import_ref IN ${FILES_OF_IMPORT} AND ${heir} IS NOT NULL`,
    { batch },
  )
}

const tracesHeldBy = (file: string): string => `SELECT trace_ref FROM parts WHERE import_ref = ${file}
  UNION SELECT p.trace_ref FROM held_parts h JOIN parts p ON p.ref = h.part_ref WHERE h.import_ref = ${file}`

/** A trace stays replaced where a later import holds the correction too, has corrected it again, or is the corrected file again. */
function passOnReplacements(tx: WriteDb, batch: number): void {
  const rows = tx.all<{ trace: number; corrector: number | null; successor: number | null }>(
    `SELECT old.ref AS trace, (
       SELECT min(import_ref) FROM (
         SELECT trace_ref, import_ref FROM replacements
         UNION ALL SELECT p.trace_ref, h.import_ref FROM held_parts h JOIN parts p ON p.ref = h.part_ref
         UNION ALL SELECT trace_ref, import_ref FROM parts WHERE import_ref != 0
       ) WHERE ${STANDS} AND trace_ref IN (
         SELECT ref FROM traces WHERE task_ref = old.task_ref AND model IS old.model AND import_ref = r.import_ref)
     ) AS corrector, (
       SELECT min(later.ref) FROM imports later JOIN imports own ON own.ref = r.import_ref AND own.file = later.file
       WHERE later.ref > own.ref AND later.ref NOT IN withdrawn_imports AND EXISTS (
         ${tracesHeldBy('later.ref')} INTERSECT SELECT * FROM (${tracesHeldBy('own.ref')}))
     ) AS successor
     FROM replacements r JOIN traces old ON old.ref = r.trace_ref WHERE r.import_ref IN ${FILES_OF_IMPORT}`,
    { batch },
  )
  for (const { trace, corrector, successor } of rows) {
    const heir = corrector ?? successor
    if (heir !== null) record(tx, replacementRecord, addReplacement(tx, trace, heir))
  }
}

/** The tasks that the import spoke of, but for those that a custodian has written or sealed, which no import changes. */
function tasksOf(db: ReadDb, suite: string, batch: number): { ref: number; id: string }[] {
  return db.all(
    `SELECT ref, id FROM current_tasks k WHERE suite = @suite
       AND ref IN (SELECT task_ref FROM task_versions WHERE import_ref IN ${FILES_OF_IMPORT}
         UNION SELECT task_ref FROM task_statements WHERE import_ref IN ${FILES_OF_IMPORT}
         UNION SELECT task_ref FROM traces WHERE import_ref IN ${FILES_OF_IMPORT})
       AND NOT EXISTS (SELECT 1 FROM task_versions WHERE task_ref = k.ref AND import_ref = 0)
       AND NOT EXISTS (SELECT 1 FROM sealed_tasks WHERE task_ref = k.ref)`,
    { suite, batch },
  )
}
