import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { systemCode } from '../errors/failure.ts'

/**
 * Takes a named lock on a vault and returns its release, or `null` if someone holds it.
 * An empty SQLite file gives a lock that works across threads, processes and systems,
 * and that the operating system releases when its holder dies.
 */
export function tryLock(folder: string, name: string, patienceMs = 0): (() => void) | null {
  const lock = new Sqlite(join(folder, `${name}.lock`), { timeout: patienceMs })
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return () => void lock.close()
  } catch (error) {
    lock.close()
    if (systemCode(error) === 'SQLITE_BUSY') return null
    throw error
  }
}
