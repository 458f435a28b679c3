import { decompress } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { SlottedPart } from './fold.ts'

export interface PartOrigin {
  format: string
  file: string | null
  where: string | null
}

export interface StoredPart extends SlottedPart {
  ref: number
  digest: string
  source: string | null
  origin: PartOrigin
  addedAt: string
}

/**
 * A trace's parts in order of arrival. A part from an unfinished or withdrawn import is left out,
 * unless that import also made the trace or the caller is that import.
 */
export function partsOf(db: ReadDb, traceRef: number, asImport = 0): StoredPart[] {
  return db
    .all<Omit<StoredPart, 'origin' | 'part'> & { origin: string; content: Buffer }>(
      `SELECT p.ref, slot, digest, p.source, coalesce(h.origin, p.origin) AS origin, created_at AS addedAt, content
       FROM parts p JOIN traces t ON t.ref = p.trace_ref
         LEFT JOIN held_parts h ON h.part_ref = p.ref AND h.import_ref = p.import_ref
       WHERE p.trace_ref = ?
         AND (p.import_ref IN (t.import_ref, ?)
           OR (p.import_ref NOT IN (SELECT ref FROM pending_imports) AND p.import_ref NOT IN withdrawn_imports))
       ORDER BY p.ref`,
      traceRef,
      asImport,
    )
    .map(({ content, origin, ...row }) => ({
      ...row,
      origin: JSON.parse(origin),
      part: JSON.parse(decompress(content).toString()),
    }))
}

export const SCRIPTED_ORIGIN = { format: 'scripted', file: null, where: null }

export function isScripted(parts: Pick<StoredPart, 'origin'>[]): boolean {
  return parts.some(({ origin }) => origin.format === SCRIPTED_ORIGIN.format)
}
