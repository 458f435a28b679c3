import { type RecordKind, record } from '../chain/record.ts'
import { assertBlobIntact, prepareBlob, putBlob } from '../vault/blobs.ts'
import type { WriteDb } from '../vault/database.ts'

export const briefRecord: RecordKind = {
  kind: 'brief',
  table: 'briefs',
  select: 'SELECT 0 AS chain, suite, files, handles, created_at AS createdAt FROM briefs WHERE ref = ?',
  describe: (row) => `a brief of ${row.suite}`,
  audit(db, _, row) {
    for (const blob of [row.handles, ...Object.values(JSON.parse(String(row.files)))])
      assertBlobIntact(db, String(blob))
  },
}

/** Keeps an issued brief, with the only record of which task each of its handles stands for. */
export function keepBrief(
  tx: WriteDb,
  suite: string,
  files: Map<string, string>,
  handles: Record<string, string>,
): void {
  const keep = (content: string): string => putBlob(tx, prepareBlob(content))
  const blobs = Object.fromEntries([...files].map(([name, content]) => [name, keep(content)]))
  const sql = 'INSERT INTO briefs (suite, files, handles, created_at) VALUES (?, ?, ?, ?)'
  record(tx, briefRecord, tx.run(sql, suite, JSON.stringify(blobs), keep(JSON.stringify(handles)), tx.now))
}
