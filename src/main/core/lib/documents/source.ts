/** A file's bytes, wherever they are: on disk, in memory or in a browser page. */
export interface ByteSource {
  size: number
  /** Fewer than `length` bytes only at the end of the file. */
  read(offset: number, length: number): Promise<Buffer>
}

export const CHUNK_BYTES = 4 * 2 ** 20

export function bytesOf(buffer: Buffer): ByteSource {
  return { size: buffer.length, read: async (offset, length) => buffer.subarray(offset, offset + length) }
}

/** Serves small reads from the last chunk, and tells `onRead` where each read ends. */
export function buffered(bytes: ByteSource, onRead: (position: number) => void): ByteSource {
  let chunk: Buffer = Buffer.alloc(0)
  let chunkStart = 0
  const fetch = async (offset: number, length: number): Promise<Buffer> => {
    const pieces: Buffer[] = []
    for (let at = offset; at < offset + length; at += CHUNK_BYTES) {
      pieces.push(await bytes.read(at, Math.min(CHUNK_BYTES, offset + length - at)))
    }
    return pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces)
  }
  return {
    size: bytes.size,
    async read(offset, wanted) {
      const length = Math.max(0, Math.min(wanted, bytes.size - offset))
      onRead(offset + length)
      if (offset < chunkStart || offset + length > chunkStart + chunk.length) {
        chunk = await fetch(offset, Math.min(Math.max(length, CHUNK_BYTES), bytes.size - offset))
        chunkStart = offset
      }
      return chunk.subarray(offset - chunkStart, offset - chunkStart + length)
    },
  }
}

export async function* chunksOf(bytes: ByteSource, start = 0, size = CHUNK_BYTES): AsyncGenerator<Buffer> {
  for (let offset = start; offset < bytes.size; offset += size) yield await bytes.read(offset, size)
}
