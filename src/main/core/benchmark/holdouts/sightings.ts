import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { ScanReport } from '#shared/api/suites.ts'
import { findTaskRef } from '../tasks/tasks.ts'

export const sightingRecord: RecordKind = {
  kind: 'sighting',
  table: 'sightings',
  select: 'SELECT task_ref AS chain, file, created_at AS createdAt FROM sightings WHERE ref = ?',
  describe: (row) => `a sighting in ${row.file}`,
}

/** A task that a scan finds in outside text has circulated. */
export function keepSightings(tx: WriteDb, found: ScanReport['found']): void {
  for (const { suite, task, file } of found) {
    const place = [findTaskRef(tx, suite, task) ?? 0, file.toWellFormed()]
    if (tx.get('SELECT 1 FROM sightings WHERE task_ref = ? AND file = ?', ...place)) continue
    const sql = 'INSERT INTO sightings (task_ref, file, created_at) VALUES (?, ?, ?)'
    record(tx, sightingRecord, tx.run(sql, ...place, tx.now))
  }
}
