import { Readable } from 'node:stream'
import { CsvError, parse } from 'csv-parse'
import { parse as parseSync } from 'csv-parse/sync'
import { BadInput } from '../files/bad-input.ts'
import type { Item } from '../files/json-document.ts'
import { LIMITS, megabytes } from '../files/limits.ts'
import { type Bytes, chunksOf } from '../files/source.ts'

export interface Delimited {
  delimiter: string
  /** Each row as an object keyed by its column's header. */
  items(): AsyncIterable<Item>
}

const DELIMITERS = [',', '\t', ';', '|']
const HEADER_WITHIN_LINES = 30

/** Finds the header under any title rows, and the delimiter that it uses. `null` if no line passes `isHeader`. */
export async function openDelimited(
  bytes: Bytes,
  isHeader: (cells: string[]) => boolean,
): Promise<Delimited | null> {
  const head = await bytes.read(0, 262_144)
  let offset = 0
  for (const [index, raw] of head
    .toString('latin1')
    .split(/(?<=\r\n|\n|\r(?!\n))/, HEADER_WITHIN_LINES)
    .entries()) {
    const line = head.toString('utf8', offset, offset + raw.length).replace(/[\r\n]+$/, '')
    for (const delimiter of DELIMITERS) {
      const header = cellsOf(line, delimiter)
      if (!isHeader(header)) continue
      const start = offset + raw.length
      return { delimiter, items: () => rows(bytes, start, index + 1, delimiter, header) }
    }
    offset += raw.length
  }
  return null
}

const DIALECT = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] }

function cellsOf(line: string, delimiter: string): string[] {
  try {
    return (parseSync(line, { ...DIALECT, delimiter, ltrim: true })[0] ?? []).map((cell) => cell.trim())
  } catch {
    return []
  }
}

async function* rows(
  bytes: Bytes,
  start: number,
  headerLine: number,
  delimiter: string,
  header: string[],
): AsyncGenerator<Item> {
  const parser = parse({ ...DIALECT, delimiter, max_record_size: LIMITS.recordBytes })
  const feed = Readable.from(chunksOf(bytes, start, 65_536))
  feed.on('error', (error) => parser.destroy(error)).pipe(parser)
  const names = columnNames(header)
  let line = headerLine + 1
  try {
    for await (const cells of parser as AsyncIterable<string[]>) {
      const repeatsHeader =
        cells.length === header.length && cells.every((cell, index) => cell.trim() === header[index])
      if (cells.some((cell) => cell.trim()) && !repeatsHeader)
        yield { where: `line ${line}`, read: () => toRecord(cells, names) }
      line += 1 + cells.reduce((breaks, cell) => breaks + (cell.match(/\r\n|\n|\r/g)?.length ?? 0), 0)
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    const reason =
      error.code === 'CSV_MAX_RECORD_SIZE'
        ? `One row is larger than the limit of ${megabytes(LIMITS.recordBytes)}.`
        : 'A quoted cell is never closed, so the rows after it cannot be told apart.'
    throw new BadInput(reason, `row ${Number(error.records) + 1} under the header`)
  } finally {
    feed.destroy()
  }
}

/** A blank or repeated header gets a name of its own, so that no cell is lost. */
function columnNames(header: string[]): string[] {
  return header.map((name, index) => {
    if (!name) return `column ${index + 1}`
    return header.indexOf(name) === index ? name : `${name}${' '.repeat(index)}`
  })
}

function toRecord(cells: string[], names: string[]): Record<string, string> {
  if (cells.slice(names.length).some((cell) => cell.trim())) {
    throw new BadInput(
      `It has ${cells.length} cells, but the header has ${names.length}. Quote any cell that holds the delimiter.`,
    )
  }
  return Object.fromEntries(names.map((name, index) => [name, cells[index] ?? '']))
}
