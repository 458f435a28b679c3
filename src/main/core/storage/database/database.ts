import { dirname } from 'node:path'
import type Sqlite from 'better-sqlite3'
import { systemCode } from '#core/lib/errors/failure.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { connect } from './connection.ts'
import { inWriteTurn } from './write-turn.ts'

type Param = string | number | Uint8Array | null | object

export interface ReadDb {
  get<Row>(sql: string, ...params: Param[]): Row | undefined
  all<Row>(sql: string, ...params: Param[]): Row[]
  iterate<Row>(sql: string, ...params: Param[]): IterableIterator<Row>
  /** The first column of the first row of a query that always has one, such as a count. */
  value<Value>(sql: string, ...params: Param[]): Value
}

/** Exists only inside a transaction. */
export interface WriteDb extends ReadDb {
  /** The transaction's time, in ISO form. */
  now: string
  /** Returns the last inserted row's ref. */
  run(sql: string, ...params: Param[]): number
  exec(script: string): void
}

export interface Db extends ReadDb {
  /** Takes the write lock first, so that two processes can't both extend a chain from the same head. */
  write<T>(work: (tx: WriteDb) => T): T
  /** Reads several statements from one moment, whatever commits meanwhile. */
  snapshot<T>(work: (db: ReadDb) => T): T
  /** The same across awaits. Only for a job, which has its connection to itself. */
  longSnapshot<T>(work: (db: ReadDb) => Promise<T>): Promise<T>
  /** Runs what can't run inside a transaction, such as VACUUM. */
  maintain(sql: string, ...params: Param[]): void
  /**
   * Connects again if the file is back after its drive went away. Jobs don't call it, since their locks were lost with
   * the drive.
   */
  reconnect(): void
  close(): void
}

export function vaultGone(folder: string): HoldfastError {
  return new HoldfastError(
    'storage',
    `The vault is no longer at ${folder}, so nothing was saved. Reconnect its drive or move it back, and try again.`,
  )
}

export function openDatabase(file: string, key: Uint8Array, clock: () => Date, create = false): Db {
  let link = connect(file, key, create)
  const prepared = (sql: string): Sqlite.Statement => {
    const statement = link.statements.get(sql) ?? link.sqlite.prepare(sql)
    link.statements.set(sql, statement)
    return statement
  }
  const watched = <T>(work: () => T): T => {
    try {
      return work()
    } catch (error) {
      if (systemCode(error) === 'SQLITE_IOERR') link.hasFailed = true
      throw error
    }
  }
  const reader: ReadDb = {
    get: <Row>(sql: string, ...params: Param[]) => prepared(sql).get(...params) as Row | undefined,
    all: <Row>(sql: string, ...params: Param[]) => prepared(sql).all(...params) as Row[],
    iterate: <Row>(sql: string, ...params: Param[]) =>
      prepared(sql).iterate(...params) as IterableIterator<Row>,
    value: <Value>(sql: string, ...params: Param[]) =>
      Object.values(watched(() => prepared(sql).get(...params)) as object)[0] as Value,
  }
  const writer = (): WriteDb => ({
    ...reader,
    now: clock().toISOString(),
    run: (sql, ...params) => Number(prepared(sql).run(...params).lastInsertRowid),
    exec: (script) => void link.sqlite.exec(script),
  })
  function writeIfThere<T>(work: (tx: WriteDb) => T): T {
    const value = work(writer())
    // SQLite goes on committing to a file that was deleted, replaced or unmounted.
    if (link.standing() !== 'there') throw vaultGone(dirname(file))
    return value
  }
  return {
    ...reader,
    write: (work) => watched(() => inWriteTurn(link.sqlite, () => writeIfThere(work))),
    snapshot: (work) => watched(() => link.sqlite.transaction(() => work(reader)).deferred()),
    async longSnapshot(work) {
      link.sqlite.exec('BEGIN')
      try {
        return await work(reader)
      } finally {
        // A failing disk ends the transaction itself, and its error is the one to report.
        if (link.sqlite.inTransaction) link.sqlite.exec('ROLLBACK')
      }
    },
    maintain: (sql, ...params) => void link.sqlite.prepare(sql).run(...params),
    reconnect() {
      if (link.sqlite.inTransaction) return
      const standing = link.standing()
      if (standing === 'gone' && !link.sqlite.open) throw vaultGone(dirname(file))
      if (standing === 'gone' || (standing === 'there' && !link.hasFailed)) return
      // Closed first, or SQLite would share the dead connection's index of the log with the new one.
      link.hasFailed = true
      link.close()
      link = connect(file, key, false)
    },
    close: () => link.close(),
  }
}

/** An open database, with its folder and key. */
export interface Vault {
  folder: string
  key: Buffer
  db: Db
}
