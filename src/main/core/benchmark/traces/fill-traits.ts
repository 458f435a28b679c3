import type { Db, WriteDb } from '#core/storage/database/database.ts'
import { refreshSummary } from './store.ts'

const UNFILLED = 'SELECT ref FROM traces WHERE traits IS NULL LIMIT 2000'

/** Completes the upgrade of an older vault in short transactions, and goes on where it was if it is killed. */
export function fillTraits(db: Db): void {
  while (db.get(UNFILLED)) {
    db.write((tx) => {
      for (const { ref } of tx.all<{ ref: number }>(UNFILLED)) sumUpAgain(tx, ref)
    })
  }
}

/** A damaged trace must not keep the vault shut. It is for `check` to report. */
function sumUpAgain(tx: WriteDb, traceRef: number): void {
  try {
    refreshSummary(tx, traceRef)
  } catch (error) {
    if (/^SQLITE_(?!CORRUPT|NOTADB)/.test(String((error as NodeJS.ErrnoException).code))) throw error
    tx.run("UPDATE traces SET traits = '{}' WHERE ref = ?", traceRef)
  }
}
