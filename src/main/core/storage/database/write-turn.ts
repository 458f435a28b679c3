import { setTimeout as pause } from 'node:timers/promises'
import type Sqlite from 'better-sqlite3'
import { systemCode } from '#core/lib/errors/failure.ts'

export const BUSY_TIMEOUT_MS = 15_000
const LOOK_MS = 1

/**
 * Runs `work` in a transaction that holds the write lock. SQLite's own wait soon looks only ten times a second,
 * and would keep missing the moments that an import leaves between its transactions.
 */
export function inWriteTurn<T>(sqlite: Sqlite.Database, work: () => T): T {
  let hasBegun = false
  const transaction = sqlite.transaction(() => {
    hasBegun = true
    return work()
  })
  sqlite.exec(`PRAGMA busy_timeout = ${LOOK_MS}`)
  try {
    for (const until = performance.now() + BUSY_TIMEOUT_MS; ; ) {
      try {
        return transaction.immediate()
      } catch (error) {
        const isBusy = !hasBegun && systemCode(error)?.startsWith('SQLITE_BUSY')
        if (!isBusy || performance.now() > until) throw error
      }
    }
  } finally {
    sqlite.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`)
  }
}

const PAUSE_MS = 3

/** Lets a waiting writer, such as a reviewer's grade, take the database between two transactions. */
export function letOthersWrite(): Promise<void> {
  return pause(PAUSE_MS)
}
