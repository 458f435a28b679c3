import { statSync } from 'node:fs'
import Sqlite from 'better-sqlite3'
import { BUSY_TIMEOUT_MS } from './write-turn.ts'

export interface Connection {
  sqlite: Sqlite.Database
  statements: Map<string, Sqlite.Statement>
  /** Whether the file that it opened is still the one at its path. */
  standing(): 'there' | 'gone' | 'replaced'
  /** A drive that comes back may look the same, though what was open on it is dead. */
  hasFailed: boolean
  close(): void
}

export function connect(file: string, key: Uint8Array, create: boolean): Connection {
  // SQLCipher 4's format with a raw key, so that stock SQLCipher can open a vault.
  const unlock = `
    PRAGMA cipher = 'sqlcipher';
    PRAGMA legacy = 4;
    PRAGMA key = "x'${Buffer.from(key).toString('hex')}'";`
  const sqlite = new Sqlite(file, { fileMustExist: !create, timeout: BUSY_TIMEOUT_MS })
  let witness: Sqlite.Database | undefined
  try {
    sqlite.exec(`${unlock}
      PRAGMA temp_store = MEMORY;
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA foreign_keys = ON;
    `)
    // The last connection to close deletes the log by its path, which after a drive's return is another's log.
    // A read-only one deletes nothing, so this one closes last when the file is in doubt.
    witness = new Sqlite(file, { readonly: true, timeout: BUSY_TIMEOUT_MS })
    witness.exec(`${unlock} PRAGMA user_version`)
  } catch (error) {
    witness?.close()
    sqlite.close()
    throw error
  }
  const both = [witness, sqlite]
  const opened = identityOf(file)
  return {
    sqlite,
    statements: new Map(),
    hasFailed: false,
    standing() {
      const identity = identityOf(file)
      return identity === null ? 'gone' : identity === opened ? 'there' : 'replaced'
    },
    close() {
      const isSound = this.standing() === 'there' && !this.hasFailed
      for (const each of isSound ? both : both.toReversed()) each.close()
    },
  }
}

function identityOf(file: string): string | null {
  try {
    const { dev, ino } = statSync(file, { bigint: true })
    return `${dev} ${ino}`
  } catch {
    return null
  }
}
