import { isUtf8 } from 'node:buffer'
import { BadInput } from '../errors/bad-input.ts'
import { LIMITS, megabytes } from './limits.ts'
import { type Bytes, bytesOf, chunksOf } from './source.ts'

/** Text that isn't UTF-8 is taken as Windows-1252, which is what spreadsheets save by default. */
export function decodeText(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : decodeWith('windows-1252', bytes)
}

/** The encoding that a byte-order mark names, where that is UTF-16. */
export function utf16Of(bytes: Buffer): string | undefined {
  return { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]
}

/** The file without its byte-order mark, and converted to UTF-8 if it is UTF-16. */
export async function withoutBom(bytes: Bytes): Promise<Bytes> {
  const start = await bytes.read(0, 4)
  const mark = start.toString('hex')
  if (mark.startsWith('efbbbf')) {
    return withoutBom({ size: bytes.size - 3, read: (offset, length) => bytes.read(offset + 3, length) })
  }
  if (/^(fffe|(?!00)..00(?!00)..00)/.test(mark)) return convert(bytes, 'utf-16le')
  if (/^(feff|00(?!00)..00(?!00)..)/.test(mark)) return convert(bytes, 'utf-16be')
  return bytes
}

export async function asUtf8(bytes: Bytes): Promise<Bytes> {
  const validator = new TextDecoder('utf-8', { fatal: true })
  const accepts = (chunk?: Buffer): boolean => {
    try {
      validator.decode(chunk, { stream: chunk !== undefined })
      return true
    } catch {
      return false
    }
  }
  for await (const chunk of chunksOf(bytes)) if (!accepts(chunk)) return convert(bytes, 'windows-1252')
  return accepts() ? bytes : convert(bytes, 'windows-1252')
}

async function convert(bytes: Bytes, encoding: string): Promise<Bytes> {
  if (bytes.size > LIMITS.convertedFileBytes) {
    throw new BadInput(
      `It is ${encoding} text of over ${megabytes(LIMITS.convertedFileBytes)}. Save it as UTF-8.`,
    )
  }
  return bytesOf(Buffer.from(decodeWith(encoding, await bytes.read(0, bytes.size))))
}

function decodeWith(encoding: string, bytes: Buffer): string {
  // Streaming mode, because some Node releases otherwise read Windows-1252 as Latin-1 and lose "€" and curly quotes.
  const decoder = new TextDecoder(encoding)
  return decoder.decode(bytes, { stream: true }) + decoder.decode()
}
