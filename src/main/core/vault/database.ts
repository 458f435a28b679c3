import Sqlite from 'better-sqlite3'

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
  close(): void
}

const BUSY_TIMEOUT_MS = 15_000

export function openDatabase(file: string, key: Uint8Array, clock: () => Date, create = false): Db {
  const sqlite = new Sqlite(file, { fileMustExist: !create, timeout: BUSY_TIMEOUT_MS })
  try {
    // SQLCipher 4's format with a raw key, so that stock SQLCipher can open a vault.
    sqlite.exec(`
      PRAGMA cipher = 'sqlcipher';
      PRAGMA legacy = 4;
      PRAGMA key = "x'${Buffer.from(key).toString('hex')}'";
      PRAGMA temp_store = MEMORY;
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA foreign_keys = ON;
    `)
  } catch (error) {
    sqlite.close()
    throw error
  }
  return wrap(sqlite, clock)
}

function wrap(sqlite: Sqlite.Database, clock: () => Date): Db {
  const statements = new Map<string, Sqlite.Statement>()
  const prepared = (sql: string): Sqlite.Statement => {
    const statement = statements.get(sql) ?? sqlite.prepare(sql)
    statements.set(sql, statement)
    return statement
  }
  const reader: ReadDb = {
    get: <Row>(sql: string, ...params: Param[]) => prepared(sql).get(...params) as Row | undefined,
    all: <Row>(sql: string, ...params: Param[]) => prepared(sql).all(...params) as Row[],
    iterate: <Row>(sql: string, ...params: Param[]) =>
      prepared(sql).iterate(...params) as IterableIterator<Row>,
    value: <Value>(sql: string, ...params: Param[]) =>
      Object.values(prepared(sql).get(...params) as object)[0] as Value,
  }
  const writer = (): WriteDb => ({
    ...reader,
    now: clock().toISOString(),
    run: (sql, ...params) => Number(prepared(sql).run(...params).lastInsertRowid),
    exec: (script) => void sqlite.exec(script),
  })
  return {
    ...reader,
    write: (work) => sqlite.transaction(() => work(writer())).immediate(),
    snapshot: (work) => sqlite.transaction(() => work(reader)).deferred(),
    async longSnapshot(work) {
      sqlite.exec('BEGIN')
      try {
        return await work(reader)
      } finally {
        sqlite.exec('ROLLBACK')
      }
    },
    close: () => void sqlite.close(),
  }
}
