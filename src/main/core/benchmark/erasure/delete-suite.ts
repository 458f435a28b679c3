import { startCascade } from '#core/storage/chain/cascade.ts'
import type { RecordKind } from '#core/storage/chain/record.ts'
import { decompress } from '#core/storage/database/blobs.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import { blobsIn } from '../traces/part.ts'
import { dropSearchPassages } from './scrub.ts'
import { dropUnusedBlobs, hashesIn } from './unused-blobs.ts'

// These name a suite and hold nothing of its content.
const KEPT = ['packs', 'purges', 'imports', 'tasks']

/** Deletes every row that belongs to a suite. The rows' links stay, without their salts, and their refs are returned. */
export function deleteSuite(tx: WriteDb, suite: string, recordKinds: RecordKind[]): number[] {
  const traces = tx.all<{ ref: number }>(
    'SELECT t.ref FROM tasks k JOIN traces t ON t.task_ref = k.ref WHERE k.suite = ?',
    suite,
  )
  dropSearchPassages(
    tx,
    traces.map(({ ref }) => ref),
  )

  const blobs = new Set<string>()
  const cascade = startCascade(tx, suite, recordKinds, (table, row) => {
    for (const hash of blobsNamedIn(table, row)) blobs.add(hash)
  })
  cascade.deleteChildren('tasks', 'suite = ?')
  const tables = tx.all<{ name: string }>(
    `SELECT t.name FROM pragma_table_list t, pragma_table_info(t.name) c
     WHERE t.type = 'table' AND t.schema = 'main' AND c.name = 'suite'`,
  )
  for (const { name } of tables) if (!KEPT.includes(name)) cascade.deleteRows(name, 'suite = ?')
  // A task's ref is its chain's number, so the row stays.
  tx.run("UPDATE tasks SET suite = '', id = 'purged ' || ref WHERE suite = ?", suite)
  dropUnusedBlobs(tx, blobs)
  return cascade.links
}

function blobsNamedIn(table: string, row: Record<string, unknown>): string[] {
  if (table === 'parts') return blobsIn(JSON.parse(decompress(row.content as Buffer).toString()))
  return Object.values(row).flatMap((value) => (typeof value === 'string' ? hashesIn(value) : []))
}
