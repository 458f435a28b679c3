import type { RecordKind } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { PastImport } from '#shared/api/imports.ts'

export const importRecord: RecordKind = {
  kind: 'import',
  table: 'imports',
  select:
    'SELECT 0 AS chain, suite, file, format, imported, joined, caveat, created_at AS createdAt FROM imports WHERE ref = ?',
  describe: (row) => `the import of ${row.file}`,
}

export const withdrawalRecord: RecordKind = {
  kind: 'withdrawal',
  table: 'withdrawals',
  select:
    'SELECT 0 AS chain, batch, files, traces, reason, created_at AS createdAt FROM withdrawals WHERE ref = ?',
  describe: (row) => `the withdrawal of import ${row.batch}`,
  audit(db, _, row) {
    if (db.get('SELECT 1 FROM json_each(?) WHERE value NOT IN withdrawn_imports', row.files ?? '[]'))
      throw new Error('one of its files counts again')
  },
}

export const replacementRecord: RecordKind = {
  kind: 'replacement',
  table: 'replacements',
  select: `SELECT t.task_ref AS chain, r.trace_ref AS trace, r.import_ref AS import, r.created_at AS createdAt
    FROM replacements r JOIN traces t ON t.ref = r.trace_ref WHERE r.ref = ?`,
  describe: (row) => `the replacement of a trace by import ${row.import}`,
}

/** Returns the row's ref, for the caller to put on the chain. */
export function addReplacement(tx: WriteDb, traceRef: number, importRef: number): number {
  return tx.run(
    'INSERT INTO replacements (trace_ref, import_ref, created_at) VALUES (?, ?, ?)',
    traceRef,
    importRef,
    tx.now,
  )
}

/** Whether a file with this content, or in vault format 15 with this path, was imported and not withdrawn. */
export function wasImported(
  db: ReadDb,
  { suite, file, digest }: { suite: string; file: string; digest?: string },
): boolean {
  const sql = `SELECT 1 FROM imports WHERE suite = ? AND iif(digest IS NULL, file = ?, digest = ?)
    AND ref NOT IN withdrawn_imports`
  return db.get(sql, suite, file, digest ?? null) !== undefined
}

/** A file's caveat stands until that file is imported again without one. */
export function importCaveats(db: ReadDb, suite: string): string[] {
  return db
    .all<{ caveat: string }>(
      `SELECT DISTINCT caveat FROM imports i
       WHERE suite = ? AND caveat IS NOT NULL AND ref NOT IN (SELECT ref FROM pending_imports)
         AND ref = (SELECT max(ref) FROM imports WHERE suite = i.suite AND file = i.file AND ref NOT IN withdrawn_imports)`,
      suite,
    )
    .map((row) => row.caveat)
}

export function nextImportRef(db: ReadDb): number {
  return db.value('SELECT coalesce(max(ref), 0) + 1 FROM imports')
}

/** Newest first. */
export function listImports(db: ReadDb, suite: string): PastImport[] {
  return db
    .all<Omit<PastImport, 'formats'> & { formats: string }>(
      `SELECT batch AS import, min(i.created_at) AS createdAt, min(file) AS file, count(*) AS files,
         group_concat(DISTINCT format) AS formats, sum(imported) AS imported, sum(joined) AS joined,
         w.created_at AS withdrawnAt, w.reason
       FROM imports i LEFT JOIN withdrawals w USING (batch)
       WHERE suite = ? AND format != 'pack' AND i.ref NOT IN (SELECT ref FROM pending_imports) GROUP BY batch ORDER BY batch DESC`,
      suite,
    )
    .map((row) => ({ ...row, formats: row.formats.split(',') }))
}

/** Their parts have no digest of the records that they were read from. */
export function hasImportsOfFormat15(db: ReadDb, suite: string): boolean {
  return db.get('SELECT 1 FROM imports WHERE suite = ? AND digest IS NULL', suite) !== undefined
}
