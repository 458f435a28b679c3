import { isRecord, type Json } from '#shared/model/json.ts'
import { excerpt } from '#shared/text/display.ts'
import { BadInput } from '../errors/bad-input.ts'

/** "Latency (ms)", "latency_ms" and "latencyMs" are one header. */
export function headerKey(header: string): string {
  return header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\(%\)|[\s_()[\]-]/g, '')
}

export const NO_VALUE = /^(|n\/?a|#n\/a|nan|null|none|nil|undefined|[-–—]|\\n|<na>)$/i

export interface Row<Column extends string> {
  /** The cell as written, or `undefined` if it is absent. */
  raw(column: Column): unknown
  /** `null` for N/A and its like. A `BadInput` from `convert` is completed with the column and the value. */
  read<T>(column: Column, convert: (text: string, raw: unknown) => T): T | null
  /** The cells of columns that aren't known. */
  rest: Record<string, Json>
}

/** Returns a reader of records whose keys match `columns` whatever their case, spaces or underscores. */
export function rowReader<Column extends string>(
  columns: readonly Column[],
): (record: unknown) => Row<Column> {
  const known = new Map(columns.map((column) => [headerKey(column), column]))
  const columnOf = new Map<string, Column>()
  return (record) => {
    if (!isRecord(record)) throw new BadInput('A row must be an object with named fields.')
    const cells = new Map<Column, unknown>()
    const rest: [string, Json][] = []
    for (const [header, value] of Object.entries(record)) {
      const column = columnOf.get(header) ?? known.get(headerKey(header))
      if (column) columnOf.set(header, column)
      // In JSON an empty string is a value, such as an empty answer; an empty cell arrives as null.
      if (value === null || (value === '' && column === undefined)) continue
      if (column === undefined) rest.push([header, value as Json])
      else if (cells.has(column) && cells.get(column) !== value)
        throw new BadInput(`It gives ${column} twice, with different values.`)
      else cells.set(column, value)
    }
    return {
      raw: (column) => cells.get(column),
      read: (column, convert) => readCell(column, cells.get(column), convert),
      rest: Object.fromEntries(rest.sort(([a], [b]) => (a < b ? -1 : 1))),
    }
  }
}

function readCell<T>(column: string, raw: unknown, convert: (text: string, raw: unknown) => T): T | null {
  if (raw === undefined) return null
  const text = (typeof raw === 'object' ? JSON.stringify(raw) : String(raw)).trim()
  if (NO_VALUE.test(text)) return null
  try {
    return convert(text, raw)
  } catch (error) {
    throw error instanceof BadInput
      ? new BadInput({
          message: `${column} "${excerpt(text, 40)}" ${error.message}${error.message.endsWith('.') ? '' : '.'}`,
          remedy: error.remedy,
        })
      : error
  }
}

/** A converter for a column whose every value has several spellings, separated by spaces. */
export function oneOf<T>(spellings: [T, string][]): (text: string) => T {
  const values = new Map(
    spellings.flatMap(([value, words]) => words.split(' ').map((word) => [word, value] as const)),
  )
  return (text) => {
    const value = values.get(headerKey(text))
    if (value === undefined)
      throw new BadInput(`must be one of: ${spellings.map(([, words]) => words.split(' ')[0]).join(', ')}`)
    return value
  }
}
