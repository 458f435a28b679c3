import type Sqlite from 'better-sqlite3'
import { toFailure } from '#core/lib/errors/failure.ts'
import type { Reporter } from '#shared/api/events.ts'
import { connect } from '../database/connection.ts'

type Row = unknown[]

/**
 * Copies every row that can still be read into a new database, under the same key. The search index is left out, to be
 * built again. Returns the tables that lost rows.
 */
export function rescueDatabase(from: string, to: string, key: Buffer, reporter: Reporter): string[] {
  const source = connect(from, key, false)
  try {
    const copy = connect(to, key, true)
    try {
      return copyAll(source.sqlite, copy.sqlite, reporter)
    } finally {
      copy.close()
    }
  } finally {
    source.close()
  }
}

function copyAll(source: Sqlite.Database, copy: Sqlite.Database, reporter: Reporter): string[] {
  const schema = source
    .prepare<[], { type: string; name: string; sql: string; hasNoRowid: number }>(
      `SELECT s.type, s.name, s.sql, t.wr AS hasNoRowid FROM sqlite_schema s LEFT JOIN pragma_table_list t USING (name)
       WHERE s.sql NOT NULL AND t.type IS NOT 'shadow' ORDER BY s.name = 'sqlite_sequence', s.rowid`,
    )
    .all()
  const tables = schema.filter(({ type }) => type === 'table')
  const damaged: string[] = []
  copy.exec(
    `PRAGMA foreign_keys = OFF; PRAGMA user_version = ${source.pragma('user_version', { simple: true })}; BEGIN`,
  )
  for (const [done, { name, sql, hasNoRowid }] of tables.entries()) {
    copy.exec(name === 'sqlite_sequence' ? 'DELETE FROM sqlite_sequence' : sql)
    if (name.startsWith('search_')) continue
    const columns = source
      .prepare<[string], { name: string; pk: number }>('SELECT name, pk FROM pragma_table_info(?)')
      .all(name)
    const names = columns.map((column) => `"${column.name}"`)
    const insert = copy.prepare(`INSERT OR IGNORE INTO "${name}" (${names}) VALUES (${names.map(() => '?')})`)
    const keep = (row: Row): void => {
      reporter.progress({ label: 'Rescuing what can be read', done, total: tables.length })
      insert.run(row)
    }
    const keys = columns.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk)
    const isWhole = hasNoRowid
      ? fromBothEnds(
          source,
          `SELECT ${names} FROM "${name}"`,
          keys.map((column) => `"${column.name}"`),
          keep,
        )
      : aroundDamage(source, name, names, keep)
    if (!isWhole) damaged.push(name)
  }
  for (const { type, sql } of schema) if (type !== 'table') copy.exec(sql)
  copy.exec('COMMIT')
  return damaged
}

/** False if it met damage. */
function survives(read: () => unknown): boolean {
  try {
    read()
    return true
  } catch (error) {
    if (toFailure(error).code !== 'damaged') throw error
    return false
  }
}

function fromBothEnds(
  source: Sqlite.Database,
  select: string,
  keys: string[],
  keep: (row: Row) => void,
): boolean {
  const read = (order: string): boolean =>
    survives(() => {
      for (const row of source
        .prepare<[], Row>(`${select} ORDER BY ${keys.map((key) => `${key} ${order}`)}`)
        .raw()
        .iterate())
        keep(row)
    })
  const isWhole = read('ASC')
  if (!isWhole) read('DESC')
  return isWhole
}

// Past this many unreadable ids in a row, ever longer strides are taken, so that a damaged last page ends the search.
const SINGLE_STEPS = 5000

function aroundDamage(
  source: Sqlite.Database,
  table: string,
  names: string[],
  keep: (row: Row) => void,
): boolean {
  const from = source
    .prepare<[number], Row>(`SELECT rowid, ${names} FROM "${table}" WHERE rowid >= ? ORDER BY rowid`)
    .raw()
  let isWhole = true
  let misses = 0
  let next = 0
  const readOn = (): void => {
    for (const [rowid, ...row] of from.iterate(next)) {
      keep(row)
      next = Number(rowid) + 1
      misses = 0
    }
  }
  while (Number.isSafeInteger(next) && !survives(readOn)) {
    isWhole = false
    next += 2 ** Math.max(0, ++misses - SINGLE_STEPS)
  }
  return isWhole
}
