import { posix } from 'node:path'
import sax from 'sax'
import { decodeText } from '../documents/decode.ts'
import type { Zip } from '../documents/zip.ts'
import { BadInput } from '../errors/bad-input.ts'

// Read from the XML, because a cell's format matters: without it, 85% is 0.85 and a date is a number.

export interface Sheet {
  name: string
  /** Each row that has a cell, as a person sees it. */
  rows(warn: (message: string) => void): Promise<{ number: number; cells: string[] }[]>
}

interface Element {
  attributes: Record<string, string>
  /** The names from the root down, without their prefixes. */
  path: string[]
}

type Format = 'date' | 'percent' | null

const MOST_CELLS = 20_000_000
const DAY_MS = 86_400_000

/** The visible sheets, or `null` if the archive is not a workbook. A formula gives the value that was saved with it. */
export async function sheetsOf(zip: Zip): Promise<Sheet[] | null> {
  if (!zip.has('xl/workbook.xml')) return null
  const targets = new Map(
    (await elements(zip, 'xl/_rels/workbook.xml.rels', 'Relationship')).map(({ Id, Target = '' }) => [
      Id,
      Target,
    ]),
  )
  const [properties] = await elements(zip, 'xl/workbook.xml', 'workbookPr')
  const epoch = /^(1|true)$/.test(properties?.date1904 ?? '') ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30)
  const strings = await sharedStrings(zip)
  const formats = await cellFormats(zip)
  const shown = ({ t: type = 'n', s: style = '0' }: Element['attributes'], text: string): string => {
    if (type === 's') return strings[Number(text)] ?? ''
    if (type === 'b') return String(text === '1')
    if (type !== 'n' || text === '' || !Number.isFinite(Number(text))) return unescaped(text)
    const number = Number(text)
    const format = formats[Number(style)]
    if (format === 'date' && Math.abs(number) < 3e6)
      return new Date(epoch + Math.round(number * DAY_MS)).toISOString()
    if (format === null && /^\d+$/.test(text)) return text
    // A spreadsheet shows 15 digits. The rest is the noise of binary fractions.
    return format === 'percent'
      ? `${Number((number * 100).toPrecision(15))}%`
      : String(Number(number.toPrecision(15)))
  }
  return (await elements(zip, 'xl/workbook.xml', 'sheet'))
    .filter(({ state = 'visible' }) => state === 'visible')
    .map(({ name = '', id }) => ({
      name,
      rows: (warn) => rowsOf(zip, posix.resolve('/xl', targets.get(id) ?? '').slice(1), shown, warn),
    }))
}

async function rowsOf(
  zip: Zip,
  member: string,
  shown: (cell: Element['attributes'], text: string) => string,
  warn: (message: string) => void,
): ReturnType<Sheet['rows']> {
  const rows: { number: number; cells: string[] }[] = []
  const merges: string[] = []
  let cells = [] as string[]
  let text = ''
  let count = 0
  let isFormula = false
  await walk(zip, member, ({ attributes, path }, own) => {
    const name = path.at(-1)
    if (name === 'v' || (name === 't' && !path.includes('rPh'))) text += own
    if (name === 'f') isFormula = true
    if (name === 'mergeCell') merges.push(attributes.ref ?? '')
    if (name === 'c') {
      const letters = /^[A-Z]{1,3}/.exec(attributes.r ?? '')?.[0]
      if (text !== '' || !letters) cells[letters ? columnOf(letters) : cells.length] = shown(attributes, text)
      if (isFormula && text === '' && attributes.t !== 'str')
        warn(
          'Some formulas were saved without their values, and read as empty. Open the workbook in a spreadsheet and save it again.',
        )
      ;[text, isFormula] = ['', false]
    }
    if (name !== 'row') return
    count += cells.length
    if (count > MOST_CELLS)
      throw new BadInput(`The sheet has more than the limit of ${MOST_CELLS} cells. Save it as CSV.`)
    const number = Number(attributes.r) || (rows.at(-1)?.number ?? 0) + 1
    rows.push({ number, cells: Array.from(cells, (cell) => cell ?? '') })
    cells = []
  })
  fillMerged(rows, merges)
  return rows
}

function columnOf(letters: string): number {
  return [...letters].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1
}

/** A cell that is merged down its column, as a task's name over its models, holds for each of those rows. */
function fillMerged(rows: { number: number; cells: string[] }[], ranges: string[]): void {
  const positions = new Map(rows.map(({ number }, index) => [number, index]))
  let filled = 0
  for (const range of ranges) {
    const [, letters = '', from, to] = /^([A-Z]{1,3})(\d+):\1(\d+)$/.exec(range) ?? []
    const [top = rows.length, column] = [positions.get(Number(from)), columnOf(letters)]
    const value = rows[top]?.cells[column]
    for (let at = top + 1; value && (rows[at]?.number ?? Number.NaN) <= Number(to); at += 1) {
      const { cells } = rows[at] as (typeof rows)[number]
      filled += 1 + Math.max(0, column - cells.length)
      if (filled > MOST_CELLS) throw new BadInput('The workbook has too many merged cells. Save it as CSV.')
      if (cells.length === 0) continue
      while (cells.length < column) cells.push('')
      cells[column] = value
    }
  }
}

async function sharedStrings(zip: Zip): Promise<string[]> {
  const strings: string[] = []
  let text = ''
  await walk(zip, 'xl/sharedStrings.xml', ({ path }, own) => {
    if (path.at(-1) === 't' && !path.includes('rPh')) text += own
    if (path.at(-1) !== 'si') return
    strings.push(unescaped(text))
    text = ''
  })
  return strings
}

async function cellFormats(zip: Zip): Promise<Format[]> {
  const codes = new Map(
    (await elements(zip, 'xl/styles.xml', 'numFmt')).map(({ numFmtId, formatCode = '' }) => [
      Number(numFmtId),
      formatCode,
    ]),
  )
  return (await elements(zip, 'xl/styles.xml', 'xf', 'cellXfs')).map(({ numFmtId }) => {
    const id = Number(numFmtId)
    const code = (codes.get(id) ?? '').replace(/"[^"]*"|\[[^\]]*\]|\\./g, '')
    if (id === 9 || id === 10 || code.includes('%')) return 'percent'
    return (id >= 14 && id <= 17) || id === 22 || /[dy]/i.test(code) ? 'date' : null
  })
}

function unescaped(text: string): string {
  return text.replace(/_x([0-9a-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
}

async function elements(
  zip: Zip,
  member: string,
  name: string,
  parent?: string,
): Promise<Element['attributes'][]> {
  const found: Element['attributes'][] = []
  await walk(zip, member, ({ attributes, path }) => {
    if (path.at(-1) === name && (!parent || path.at(-2) === parent)) found.push(attributes)
  })
  return found
}

/** Visits each element as it closes, with its own text. A member that is absent has none. */
async function walk(
  zip: Zip,
  member: string,
  visit: (element: Element, text: string) => void,
): Promise<void> {
  if (!zip.has(member)) return
  const bare = (name: string): string => name.slice(name.indexOf(':') + 1)
  const [path, open]: [string[], Element['attributes'][]] = [[], []]
  let text = ''
  const parser = sax.parser(true)
  parser.onerror = () => {
    throw new BadInput('The workbook is damaged.', member)
  }
  parser.onopentag = ({ name, attributes }) => {
    path.push(bare(name))
    open.push(
      Object.fromEntries(Object.entries(attributes).map(([key, value]) => [bare(key), String(value)])),
    )
    text = ''
  }
  parser.ontext = parser.oncdata = (piece) => {
    text += piece
  }
  parser.onclosetag = () => {
    visit({ attributes: open.pop() ?? {}, path }, text)
    path.pop()
    text = ''
  }
  parser.write(decodeText(await zip.read(member))).close()
}
