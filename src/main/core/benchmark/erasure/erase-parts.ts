import { sha384 } from '#core/lib/signing/canonical.ts'
import { record } from '#core/storage/chain/record.ts'
import { compress, decompress } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { erasureOf, erasureRecord } from '../traces/erasures.ts'
import type { Part } from '../traces/part.ts'
import { refreshSummary } from '../traces/store.ts'
import { remnantOfPart } from './remnants.ts'

/** Includes the parts from withdrawn imports, which other readers skip. */
export function everyPart(db: ReadDb, traceRef: number): { ref: number; part: Part }[] {
  return db
    .all<{ ref: number; content: Buffer }>('SELECT ref, content FROM parts WHERE trace_ref = ?', traceRef)
    .map(({ ref, content }) => ({ ref, part: JSON.parse(decompress(content).toString()) }))
}

/** Each row that an erasure changed, with the digest of what it left. */
export type Remains = Iterable<[row: string, digest: string]>

/** An erased part keeps its digest, so its link and briefs still match it, and importing its file again adds nothing. */
export function* eraseParts(tx: WriteDb, trace: number): Remains {
  const erasedAt = erasureOf(tx, trace)?.erasedAt ?? tx.now
  for (const { ref, part } of everyPart(tx, trace)) {
    const content = JSON.stringify(remnantOfPart(part, erasedAt))
    tx.run('UPDATE parts SET content = ? WHERE ref = ?', compress(content), ref)
    tx.run('DELETE FROM steps WHERE part_ref = ?', ref)
    yield [`parts ${ref}`, sha384(content)]
  }
  refreshSummary(tx, trace)
}

export function recordErasure(tx: WriteDb, trace: number, reason: string, remains: Remains): void {
  const sql = 'INSERT INTO erasures (trace_ref, reason, remains, created_at) VALUES (?, ?, ?, ?)'
  record(tx, erasureRecord, tx.run(sql, trace, reason, JSON.stringify(Object.fromEntries(remains)), tx.now))
}
