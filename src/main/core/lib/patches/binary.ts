import { createHash } from 'node:crypto'
import { deflateSync, inflateSync } from 'node:zlib'

// Git's binary patch: deflated bytes in base 85, either a whole file or a list of what to copy from the old one.

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~'
const LINE_BYTES = 52
const LARGEST = 256 * 2 ** 20

/** What follows a file's headers. Git applies it only with both files' full hashes. */
export function binaryPatch(before: Buffer | undefined, after: Buffer | undefined): string {
  const packed = deflateSync(after ?? Buffer.alloc(0))
  const lines: string[] = []
  for (let at = 0; at < packed.length; at += LINE_BYTES)
    lines.push(encodeLine(packed.subarray(at, at + LINE_BYTES)))
  return `index ${objectId(before)}..${objectId(after)}\nGIT binary patch\nliteral ${after?.length ?? 0}\n${lines.join('\n')}\n\n`
}

function objectId(content: Buffer | undefined): string {
  return content
    ? createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex')
    : '0'.repeat(40)
}

function encodeLine(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4)
  let line = DIGITS.charAt(9 + bytes.length)
  for (let at = 0; at < padded.length; at += 4)
    for (let place = 4; place >= 0; place--)
      line += DIGITS.charAt(Math.floor(padded.readUInt32BE(at) / 85 ** place) % 85)
  return line
}

function decodeLine(line: string): Buffer {
  const bytes = Buffer.alloc(Math.floor(line.length / 5) * 4)
  for (let at = 0; at < bytes.length; at += 4) {
    const group = [...line.slice(1 + (at / 4) * 5, 6 + (at / 4) * 5)]
    bytes.writeUInt32BE(
      group.reduce((sum, digit) => sum * 85 + DIGITS.indexOf(digit), 0),
      at,
    )
  }
  return bytes.subarray(0, DIGITS.indexOf(line.charAt(0)) - 9)
}

export function holdsBinary(section: string): boolean {
  return /^GIT binary patch$/m.test(section)
}

/** The file after a section's binary patch, or `null` if the patch is damaged or is for another file. */
export function applyBinary(before: Buffer, section: string): Buffer | null {
  const [head = '', ...lines] = (section.split(/^GIT binary patch\n/m)[1]?.split('\n\n')[0] ?? '')
    .trimEnd()
    .split('\n')
  try {
    const data = inflateSync(Buffer.concat(lines.map(decodeLine)), { maxOutputLength: LARGEST })
    return head.startsWith('delta') ? applyDelta(before, data) : data
  } catch {
    return null
  }
}

function applyDelta(before: Buffer, delta: Buffer): Buffer | null {
  let at = 0
  const size = (): number => {
    const byte = delta.readUInt8(at++)
    return (byte & 0x7f) + (byte & 0x80 ? 128 * size() : 0)
  }
  // Each bit of a command says whether one byte of a number follows.
  const number = (bits: number, count: number): number =>
    Array.from({ length: count }, (_, place) =>
      bits & (1 << place) ? delta.readUInt8(at++) * 256 ** place : 0,
    ).reduce((sum, each) => sum + each)
  const [oldSize, newSize] = [size(), size()]
  if (oldSize !== before.length || newSize > LARGEST) return null
  const after = Buffer.alloc(newSize)
  let written = 0
  while (at < delta.length) {
    const command = delta.readUInt8(at++)
    if (command & 0x80) {
      const start = number(command, 4)
      written += before.copy(after, written, start, start + (number(command >> 4, 3) || 0x10000))
    } else {
      written += delta.copy(after, written, at, at + command)
      at += command
    }
  }
  return written === newSize ? after : null
}
