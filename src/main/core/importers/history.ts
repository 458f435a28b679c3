import type { RecordKind } from '../chain/record.ts'
import type { ReadDb } from '../vault/database.ts'

export const importRecord: RecordKind = {
  kind: 'import',
  table: 'imports',
  select:
    'SELECT 0 AS chain, suite, file, format, imported, joined, caveat, created_at AS createdAt FROM imports WHERE ref = ?',
  describe: (row) => `the import of ${row.file}`,
}

/** A file's caveat stands until that file is imported again without one. */
export function importCaveats(db: ReadDb, suite: string): string[] {
  return db
    .all<{ caveat: string }>(
      `SELECT DISTINCT caveat FROM imports i
       WHERE suite = ? AND caveat IS NOT NULL AND ref NOT IN (SELECT ref FROM pending_imports)
         AND ref = (SELECT max(ref) FROM imports WHERE suite = i.suite AND file = i.file)`,
      suite,
    )
    .map((row) => row.caveat)
}
