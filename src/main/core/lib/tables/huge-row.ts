import { megabytes } from '../documents/limits.ts'
import { type ByteSource, chunksOf } from '../documents/source.ts'
import { BadInput } from '../errors/bad-input.ts'

const [QUOTE, LF, CR, SPACE] = [34, 10, 13, 32]

/** The parser holds a row several times over before it finds it too large. This finds such a row first, and holds nothing. */
export async function refuseHugeRow(
  bytes: ByteSource,
  start: number,
  delimiter: string,
  limit: number,
): Promise<void> {
  const between = delimiter.charCodeAt(0)
  let row = 1
  let length = 0
  let isQuoted = false
  // At the start of a cell, or after a quote that may be the first of a doubled one.
  let mayOpen = true
  for await (const chunk of chunksOf(bytes, start, 2 ** 20))
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]
      if (++length > limit)
        throw new BadInput(
          `One row is larger than the limit of ${megabytes(limit)}.`,
          `row ${row} under the header`,
        )
      if (byte === QUOTE && (isQuoted || mayOpen)) {
        mayOpen = isQuoted
        isQuoted = !isQuoted
      } else if (!isQuoted) {
        const isEnd = byte === LF || byte === CR
        mayOpen = isEnd || byte === between || (mayOpen && byte === SPACE)
        if (isEnd && length > 1) row++
        if (isEnd) length = 0
      }
    }
}
