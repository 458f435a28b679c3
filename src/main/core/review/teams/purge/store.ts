import type { RecordKind } from '#core/storage/chain/record.ts'
import type { ReadDb } from '#core/storage/database/database.ts'

export const purgeRecord: RecordKind = {
  kind: 'purge',
  table: 'purges',
  select: 'SELECT 0 AS chain, suite, identity_ref AS person, receipt, links FROM purges WHERE ref = ?',
  describe: (row) => `the purge of ${row.suite}`,
}

export const receiptRecord: RecordKind = {
  kind: 'receipt',
  table: 'receipts',
  select:
    'SELECT 0 AS chain, pack_ref AS pack, purged_at AS purgedAt, created_at AS createdAt FROM receipts WHERE ref = ?',
  describe: () => 'a receipt for a purge',
}

/** The links whose rows a purge deleted. They still hash, so their chains hold. */
export function purgedLinks(db: ReadDb): Set<number> {
  const sql = 'SELECT value FROM purges, json_each(iif(json_valid(links), links, NULL))'
  return new Set(db.all<{ value: number }>(sql).map(({ value }) => value))
}
