import { decompress, deleteBlob, readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import { blobsIn } from '../traces/part.ts'

const HASH = /[0-9a-f]{64}/g
/** Large tables whose text names no blob. */
const PASSED_OVER = ['blobs', 'links', 'parts', 'steps', 'traces', 'search_passages']

/** Every blob's name in a text. */
export function hashesIn(text: string): string[] {
  return text.match(HASH) ?? []
}

/** Deletes those of `hashes` that nothing uses. Parts up to `afterPart` are known not to. */
export function dropUnusedBlobs(tx: WriteDb, hashes: Iterable<string>, afterPart = 0): void {
  const unused = new Set(hashes)
  strikeUsedByParts(tx, unused, { afterPart })
  for (const text of unused.size > 0 ? namingTexts(tx) : [])
    for (const hash of hashesIn(text)) unused.delete(hash)
  for (const hash of unused) deleteBlob(tx, hash)
}

interface Scan {
  afterPart?: number
  exceptTraces?: number[]
  reporter?: Reporter
}

/** Reads every part, so it is best done before the write lock is taken. Returns the last part that it covers. */
export function strikeUsedByParts(db: ReadDb, unused: Set<string>, scan: Scan): number {
  const total = db.value<number>('SELECT coalesce(max(ref), 0) FROM parts')
  if (unused.size === 0) return total
  for (const { ref, content } of db.iterate<{ ref: number; content: Buffer }>(
    'SELECT ref, content FROM parts WHERE ref > ? AND trace_ref NOT IN (SELECT value FROM json_each(?))',
    scan.afterPart ?? 0,
    JSON.stringify(scan.exceptTraces ?? []),
  )) {
    scan.reporter?.progress({ label: 'Looking for what other traces share', done: ref, total })
    for (const hash of blobsIn(JSON.parse(decompress(content).toString()))) unused.delete(hash)
  }
  return total
}

/** Found from the schema, so that a table added later can't lose its blobs to an erasure. */
function* namingTexts(db: ReadDb): Generator<string> {
  const columns = db.all<{ table: string; column: string }>(
    `SELECT t.name AS "table", c.name AS "column" FROM pragma_table_list t, pragma_table_info(t.name) c
     WHERE t.schema = 'main' AND t.type = 'table' AND c.type = 'TEXT'`,
  )
  for (const { table, column } of columns.filter(({ table }) => !PASSED_OVER.includes(table))) {
    const sql = `SELECT "${column}" AS text FROM "${table}" WHERE octet_length("${column}") >= 64`
    for (const { text } of db.iterate<{ text: string }>(sql)) yield text
  }
  // The one kind of blob that names others.
  for (const { manifest } of db.all<{ manifest: string }>('SELECT manifest FROM preparations'))
    yield readBlob(db, manifest).toString()
}
