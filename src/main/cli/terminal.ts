import Table from 'cli-table3'
import type { Progress } from '#shared/api/events.ts'

// Text from a trace could otherwise move the cursor, retitle the window or reorder a line.
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

const READER_LEFT = ['EPIPE', 'EOF', 'ECONNRESET', 'ENOTCONN']

function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, '\uFFFD')
}

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`)
}

export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(UNPRINTABLE, escaped)}\n`)
}

export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

/** A reader such as `head` may leave before the output ends. Any other failure, such as a full disk, cuts it short. */
export function whenOutputIsLost(stream: NodeJS.WritableStream, act: (error: Error) => void): void {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (!READER_LEFT.includes(error.code ?? '')) act(error)
  })
}

const BORDERS = [
  'top',
  'top-mid',
  'top-left',
  'top-right',
  'bottom',
  'bottom-mid',
  'bottom-left',
  'bottom-right',
  'left',
  'left-mid',
  'mid',
  'mid-mid',
  'right',
  'right-mid',
  'middle',
]

/** A header that ends in `:` is aligned right. */
export function table(headers: string[], rows: string[][]): string {
  const layout = new Table({
    head: headers.map((header) => header.replace(/:$/, '')),
    colAligns: headers.map((header) => (header.endsWith(':') ? 'right' : 'left')),
    chars: Object.fromEntries(BORDERS.map((border) => [border, ''])),
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 2 },
  })
  for (const row of rows) layout.push(row.map(printable))
  return layout.toString().replace(/ +$/gm, '')
}

const BAR_WIDTH = 24

export function showProgress({ label, done, total }: Progress): void {
  if (!process.stderr.isTTY) return
  const share = Math.min(1, done / total)
  const bar =
    total > 0
      ? `${'█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ${Math.floor(share * 100)}% `
      : ''
  process.stderr.write(`\r\x1b[K${`${bar}${printable(label)}`.slice(0, (process.stderr.columns || 80) - 1)}`)
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K')
}
