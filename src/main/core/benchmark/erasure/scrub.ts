import type { Vault, WriteDb } from '#core/storage/database/database.ts'
import { removeAutomaticBackups } from '#core/storage/vault/automatic-backups.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { TRACE_BITS } from '../search/passages.ts'
import { forgetPlaces } from '../suites/places.ts'

export function dropSearchPassages(tx: WriteDb, traceRefs: Iterable<number>): void {
  const OF_TRACE = `ref >= @trace << ${TRACE_BITS} AND ref < (@trace + 1) << ${TRACE_BITS}`
  for (const trace of traceRefs) {
    tx.run(`DELETE FROM search_index WHERE rowid IN (SELECT ref FROM search_passages WHERE ${OF_TRACE})`, {
      trace,
    })
    tx.run(`DELETE FROM search_passages WHERE ${OF_TRACE}`, { trace })
  }
}

export interface Scrubbed {
  /** False where the vault was too large to rebuild, which leaves only what SQLite zeroes as it deletes. */
  rebuilt: boolean
  backupsRemoved: string[]
}

/** Takes what was deleted out of the search index, the file's free space, the log and the automatic backups. */
export function scrubFile({ db, folder }: Vault, memory = process.availableMemory()): Scrubbed {
  const backupsRemoved = removeAutomaticBackups(folder)
  db.write((tx) => {
    forgetPlaces(tx)
    tx.run("INSERT INTO search_index (search_index) VALUES ('optimize')")
  })
  // SQLite zeroes what it deletes, but not the copies that moving a row between pages left behind.
  // A rebuild is staged in memory, since SQLite's temporary files aren't encrypted.
  const rebuilt =
    db.value<number>('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size') < memory / 2
  if (rebuilt) db.maintain('VACUUM')
  if (db.value<number>('PRAGMA wal_checkpoint(TRUNCATE)') !== 0) {
    throw new HoldfastError(
      'storage',
      "The content is deleted, but another program is reading the vault, so the vault's files still hold a copy. Let it finish, and do this again.",
    )
  }
  return { rebuilt, backupsRemoved }
}
