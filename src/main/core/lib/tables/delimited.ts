import { Readable } from 'node:stream'
import { CsvError, type Options, parse } from 'csv-parse'
import { parse as parseSync } from 'csv-parse/sync'
import { decodeText } from '../documents/decode.ts'
import type { DocumentRecord } from '../documents/json-document.ts'
import { LIMITS, megabytes } from '../documents/limits.ts'
import { type ByteSource, chunksOf } from '../documents/source.ts'
import { BadInput } from '../errors/bad-input.ts'
import { refuseHugeRow } from './huge-row.ts'

export interface Delimited {
  delimiter: string
  /** Each row as an object keyed by its column's header. */
  items(): AsyncIterable<DocumentRecord>
}

interface Layout {
  /** The offset of the first row, and the line of the header above it. */
  start: number
  headerLine: number
  header: string[]
  delimiter: string
  /** The header has a space after every delimiter, so the rows' are not part of their cells. */
  spaced: boolean
}

const DELIMITERS = [',', '\t', ';', '|']
export const HEADER_WITHIN_LINES = 30

/** Finds the header under any title rows, and the delimiter that it uses. `null` if no line passes `isHeader`. */
export async function openDelimited(
  bytes: ByteSource,
  isHeader: (cells: string[]) => boolean,
  warn: (message: string) => void,
): Promise<Delimited | null> {
  const head = await bytes.read(0, 262_144)
  let offset = 0
  const lines = head.toString('latin1').split(/(?<=\r\n|\n|\r(?!\n))/, 2000)
  for (const [index, first] of lines.slice(0, HEADER_WITHIN_LINES).entries()) {
    // A header in quotes may hold line breaks.
    let quotes = 0
    const closedAfter = lines.slice(index).findIndex((each) => {
      quotes += each.split('"').length - 1
      return quotes % 2 === 0
    })
    for (const more of new Set([0, Math.max(0, closedAfter)])) {
      const end = offset + lines.slice(index, index + more + 1).join('').length
      const line = decodeText(head.subarray(offset, end)).replace(/[\r\n]+$/, '')
      for (const delimiter of DELIMITERS) {
        const header = cellsOf(line, delimiter)
        if (!isHeader(header)) continue
        const spaced =
          delimiter !== '\t' &&
          line
            .split(delimiter)
            .slice(1)
            .every((cell) => cell.startsWith(' '))
        const layout = { start: end, headerLine: index + more + 1, header, delimiter, spaced }
        return { delimiter, items: () => rows(bytes, layout, warn) }
      }
    }
    offset += first.length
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
  bytes: ByteSource,
  { start, headerLine, header, delimiter, spaced }: Layout,
  warn: (message: string) => void,
): AsyncGenerator<DocumentRecord> {
  if (bytes.size > LIMITS.recordBytes) await refuseHugeRow(bytes, start, delimiter, LIMITS.recordBytes)
  const dialect = { ...DIALECT, delimiter, ltrim: spaced }
  const parser = parse({ ...dialect, raw: true, max_record_size: LIMITS.recordBytes })
  const feed = Readable.from(chunksOf(bytes, start, 65_536))
  feed.on('error', (error) => parser.destroy(error)).pipe(parser)
  const names = columnNames(header)
  const named = header.findLastIndex(Boolean) + 1
  let line = headerLine + 1
  let firstShort: number | undefined
  try {
    for await (const { record: cells, raw } of parser as AsyncIterable<{ record: string[]; raw: string }>) {
      const breaks = cells.reduce((count, cell) => count + (cell.match(/\r\n|\n|\r/g)?.length ?? 0), 0)
      const last = line + breaks
      const read = (): Record<string, string | null> => {
        if (breaks > 0) refuseStrayQuote(raw, dialect, last)
        return toRecord(cells, names)
      }
      const repeatsHeader =
        cells.length === header.length && cells.every((cell, index) => cell.trim() === header[index])
      if (cells.some((cell) => cell.trim()) && !repeatsHeader) {
        if (cells.length < named) firstShort ??= line
        yield { where: `line ${line}`, read }
      }
      line = last + 1
    }
    if (firstShort !== undefined) {
      warn(
        `Some rows have fewer cells than the header, the first on line ${firstShort}. ` +
          'Check that the file is whole, and that text with line breaks is in quotes.',
      )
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

/** A stray quote does no harm within a line. One that runs over line ends has swallowed the rows there. */
function refuseStrayQuote(raw: string, dialect: Options, lastLine: number): void {
  try {
    parseSync(raw, { ...dialect, relax_quotes: false })
  } catch {
    throw new BadInput(
      `A stray quote joins it to the lines up to ${lastLine}. Put such a cell in quotes, and double the quotes inside it.`,
    )
  }
}

/** A blank or repeated header gets a name of its own, so that no cell is lost. */
export function columnNames(header: string[]): string[] {
  return header.map((name, index) => {
    if (!name) return `column ${index + 1}`
    return header.indexOf(name) === index ? name : `${name}${' '.repeat(index)}`
  })
}

export function toRecord(cells: string[], names: string[]): Record<string, string | null> {
  if (cells.slice(names.length).some((cell) => cell.trim())) {
    throw new BadInput(
      `It has ${cells.length} cells, but the header has ${names.length}. Quote any cell that holds the delimiter.`,
    )
  }
  return Object.fromEntries(names.map((name, index) => [name, cells[index] || null]))
}
