import type { Db, ReadDb } from '#core/storage/database/database.ts'
import { partsOf } from './parts.ts'
import { traitColumns } from './traits.ts'

const UNFILLED = 'SELECT ref FROM traces WHERE traits IS NULL LIMIT 2000'

/** Completes the upgrade of an older vault in short transactions, and goes on where it was if it is killed. */
export function fillTraits(db: Db): void {
  while (db.get(UNFILLED)) {
    db.write((tx) => {
      for (const { ref } of tx.all<{ ref: number }>(UNFILLED)) {
        const sql = 'UPDATE traces SET attempted_at = @attempted_at, traits = @traits WHERE ref = @ref'
        tx.run(sql, { ...readableTraits(tx, ref), ref })
      }
    })
  }
}

/** A damaged trace must not keep the vault shut. It is for `check` to report. */
function readableTraits(db: ReadDb, traceRef: number): ReturnType<typeof traitColumns> {
  try {
    return traitColumns(partsOf(db, traceRef))
  } catch (error) {
    if (/^SQLITE_(?!CORRUPT|NOTADB)/.test(String((error as NodeJS.ErrnoException).code))) throw error
    return traitColumns([])
  }
}
