import { isAscii } from 'node:buffer'
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { chardet } from 'jschardet'
import { BadInput } from '../errors/bad-input.ts'
import { LIMITS, megabytes } from './limits.ts'
import { type ByteSource, bytesOf } from './source.ts'

/**
 * What Excel and Notepad save, by the detector's names and the decoder's.
 * Left to choose among all encodings, the detector misreads about a third of short Western tables.
 */
const SAVED_AS: Record<string, string> = {
  'utf-8': 'utf-8',
  cp1252: 'windows-1252',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
}
const SAMPLE_BYTES = 65_536

/** Plain ASCII reads the same in every encoding above, so the detector, which is slow to start, is not shown it. */
function tellsNothing(bytes: Buffer): boolean {
  return isAscii(bytes) && !bytes.includes(0)
}

export function encodingOf(sample: Buffer): string {
  if (tellsNothing(sample)) return 'utf-8'
  const options = { includeEncodings: Object.keys(SAVED_AS), compatNames: false, maxBytes: sample.length }
  return getBOMEncoding(sample) ?? SAVED_AS[String(chardet.detect(sample, options).encoding)] ?? 'utf-8'
}

/** For what people write and save themselves: tables, tasks, and text that may hold a leak. */
export function guessText(bytes: Buffer, encoding = encodingOf(bytes)): string {
  return legacyHookDecode(bytes, encoding)
}

/** The same for a file that is read in pieces. One in UTF-8 is left where it is. */
export async function asUtf8(bytes: ByteSource): Promise<ByteSource> {
  const end = Math.min(bytes.size, LIMITS.convertedFileBytes)
  let at = 0
  while (at < end && tellsNothing(await bytes.read(at, SAMPLE_BYTES))) at += SAMPLE_BYTES
  const encoding = encodingOf(await bytes.read(Math.min(at, end), 2 * SAMPLE_BYTES))
  if (encoding === 'utf-8') return bytes
  if (bytes.size > LIMITS.convertedFileBytes)
    throw new BadInput(
      `It is ${encoding} text of over ${megabytes(LIMITS.convertedFileBytes)}. Save it as UTF-8.`,
    )
  return bytesOf(Buffer.from(guessText(await bytes.read(0, bytes.size), encoding)))
}

/** A model's output can hold a NUL, but a first line doesn't, and text has few control characters. */
export function looksBinary(text: string): boolean {
  const head = text.slice(0, SAMPLE_BYTES)
  const firstNul = head.indexOf('\0')
  if (firstNul < 0) return false
  const controls = [...head].filter((character) => character < '\t').length
  return !/[\r\n]/.test(head.slice(0, firstNul)) || controls > 4 + head.length / 100
}
