import { isRecord } from '#shared/model/json.ts'
import { type Document, recordsWith } from '../documents/document.ts'
import type { DocumentRecord } from '../documents/json-document.ts'
import { BadInput } from '../errors/bad-input.ts'
import { columnNames, HEADER_WITHIN_LINES, openDelimited, toRecord } from './delimited.ts'
import type { DecimalMark } from './numbers.ts'
import { headerKey } from './row.ts'
import { type Sheet, sheetsOf } from './workbook.ts'

/** The one reader of results, grades and task lists, however they were saved. */
export interface Table {
  items(): AsyncIterable<DocumentRecord>
  /** The decimal mark that usually goes with the file's delimiter. */
  usualMark: DecimalMark
}

export interface TableOptions {
  isHeader(names: string[]): boolean
  /** The name that a header is to be read as. */
  columns?: Record<string, string>
  sheet?: string
  warn(message: string): void
}

/** `null` if no row passes `isHeader`. */
export async function openTable(
  document: Document,
  { columns = {}, ...options }: TableOptions,
): Promise<Table | null> {
  const { nameOf, renamed } = renaming(columns)
  const table = await openAsWritten(document, {
    ...options,
    isHeader: (names) => options.isHeader(names.map(nameOf)),
  })
  if (!table || Object.keys(columns).length === 0) return table
  return {
    ...table,
    async *items() {
      for await (const { where, read } of table.items()) yield { where, read: () => renamed(read()) }
    },
  }
}

/** For each header in `columns`, the name that it is to be read as. */
export function renaming(columns: Record<string, string>): {
  nameOf(header: string): string
  renamed(record: unknown): unknown
} {
  const mapped = new Map(Object.entries(columns).map(([header, name]) => [headerKey(header), name]))
  const nameOf = (header: string): string => mapped.get(headerKey(header)) ?? header
  const renamed = (record: unknown): unknown => {
    if (mapped.size === 0 || !isRecord(record)) return record
    const taken = new Set(
      Object.keys(record)
        .filter((header) => nameOf(header) !== header)
        .map(nameOf)
        .map(headerKey),
    )
    // A column whose name another has been given is kept, under a name of its own.
    const keyOf = (header: string): string =>
      nameOf(header) === header && taken.has(headerKey(header)) ? `${header} in the file` : nameOf(header)
    return Object.fromEntries(Object.entries(record).map(([header, value]) => [keyOf(header), value]))
  }
  return { nameOf, renamed }
}

async function openAsWritten(document: Document, options: TableOptions): Promise<Table | null> {
  if (document.kind === 'zip') return openSheet((await sheetsOf(document)) ?? [], options)
  if (document.kind === 'delimited') {
    const delimited = await openDelimited(document.bytes, options.isHeader, options.warn)
    return delimited && { items: delimited.items, usualMark: delimited.delimiter === ';' ? ',' : '.' }
  }
  const list = await recordsWith(document, options.isHeader)
  if (list || document.kind === 'list') return list && { items: list.items, usualMark: '.' }
  const key =
    document.keys.find((name) => /^(rows|results|traces|data|items|records|tasks|samples)$/i.test(name)) ?? ''
  for await (const { read } of document.items(key)) {
    const first = read()
    return isRecord(first) && options.isHeader(Object.keys(first))
      ? { items: () => document.items(key), usualMark: '.' }
      : null
  }
  return null
}

async function openSheet(
  sheets: Sheet[],
  { sheet: wanted, isHeader, warn }: TableOptions,
): Promise<Table | null> {
  const named = sheets.filter(
    ({ name }) => wanted === undefined || name.toLowerCase() === wanted.toLowerCase(),
  )
  const listed = (some: { name: string }[]): string => some.map(({ name }) => `"${name}"`).join(', ')
  if (named.length < sheets.length && named.length === 0)
    throw new BadInput(`It has no sheet "${wanted}", only ${listed(sheets)}.`)
  const tables = []
  for (const { name, rows: read } of named) {
    const warnings = new Set<string>()
    const rows = await read((message) => warnings.add(message))
    const at = rows
      .slice(0, HEADER_WITHIN_LINES)
      .findIndex(({ cells }) => isHeader(cells.map((cell) => cell.trim())))
    if (at >= 0)
      tables.push({
        name,
        warnings,
        header: rows[at]?.cells.map((cell) => cell.trim()) ?? [],
        rows: rows.slice(at + 1),
      })
  }
  if (tables.length > 1)
    throw new BadInput({
      message: `The sheets ${listed(tables)} each hold such a table.`,
      remedy: { code: 'choose-sheet' },
    })
  const [table] = tables
  if (!table) return null
  for (const message of table.warnings) warn(message)
  if (named.length > 1) warn(`Only the sheet "${table.name}" was read: no other has the header.`)
  return {
    usualMark: '.',
    async *items() {
      for (const { number, cells } of table.rows) {
        if (cells.every((cell, index) => !cell.trim() || cell.trim() === table.header[index])) continue
        // A sheet's cells can't be out of step with its header, so one beyond it is only a column without a name.
        const names = columnNames([...table.header, ...cells.slice(table.header.length).map(() => '')])
        yield { where: `row ${number} of ${table.name}`, read: () => toRecord(cells, names) }
      }
    },
  }
}

/** The likeliest header of a table in which no row is recognised as one. */
export async function guessHeader(document: Document, sheet?: string): Promise<string[]> {
  let widest: string[] = []
  const isHeader = (names: string[]): boolean => {
    if (names.filter(Boolean).length > widest.length) widest = names.filter(Boolean)
    return false
  }
  await openAsWritten(document, { isHeader, sheet, warn() {} })
  return widest.length > 1 ? widest : []
}
