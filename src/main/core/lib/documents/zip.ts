import { crc32, inflateRawSync, zstdDecompressSync } from 'node:zlib'
import yauzl from 'yauzl'
import { HoldfastError, messageOf } from '#shared/api/result.ts'
import { BadInput } from '../errors/bad-input.ts'
import { LIMITS, megabytes } from './limits.ts'
import type { ByteSource } from './source.ts'

export interface Zip {
  kind: 'zip'
  /** In the order stored. Where a name occurs twice, the last one counts. */
  names: string[]
  has(name: string): boolean
  /** As the archive states it. No member is unpacked to more. */
  sizeOf(name: string): number
  read(name: string, limit?: number): Promise<Buffer>
}

type Member = Pick<
  yauzl.Entry,
  'relativeOffsetOfLocalHeader' | 'compressedSize' | 'uncompressedSize' | 'compressionMethod' | 'crc32'
> & { isEncrypted: boolean }

const STORED = 0
const DEFLATE = 8
const ZSTD = 93

export async function openZip(bytes: ByteSource): Promise<Zip> {
  const entries = new Map<string, Member>()
  const archive = await guarded('whole file', async () => {
    // Names are only ever looked up, never used as paths, so they need no validation.
    const options = { decodeStrings: false, autoClose: false }
    const opened = await yauzl.fromRandomAccessReaderPromise(new ZipReader(bytes), bytes.size, options)
    for await (const entry of opened.eachEntry()) entries.set(entry.fileNameRaw.toString(), memberOf(entry))
    return opened
  })
  return {
    kind: 'zip',
    names: [...entries.keys()],
    has: (name) => entries.has(name),
    sizeOf: (name) => entries.get(name)?.uncompressedSize ?? 0,
    read: (name, limit = LIMITS.recordBytes) =>
      guarded(name, async () => {
        const entry = entries.get(name)
        if (!entry) throw new Error('the member is missing')
        if (Math.max(entry.uncompressedSize, entry.compressedSize) > limit) {
          throw new BadInput(`It unpacks to more than the limit of ${megabytes(limit)}.`, name)
        }
        const { fileDataStart } = await archive.readLocalFileHeaderPromise(entry as unknown as yauzl.Entry, {
          minimal: true,
        })
        const content = unpack(entry, await bytes.read(fileDataStart, entry.compressedSize))
        if (crc32(content) !== entry.crc32) throw new Error('its checksum does not match')
        return content
      }),
  }
}

/** All that reading a member takes. A whole entry holds on to a kilobyte, and a log can have 100,000. */
function memberOf(entry: yauzl.Entry): Member {
  const { relativeOffsetOfLocalHeader, compressedSize, uncompressedSize, compressionMethod, crc32 } = entry
  const isEncrypted = entry.isEncrypted()
  return {
    relativeOffsetOfLocalHeader,
    compressedSize,
    uncompressedSize,
    compressionMethod,
    crc32,
    isEncrypted,
  }
}

function unpack(entry: Member, packed: Buffer): Buffer {
  const maxOutputLength = Math.max(1, entry.uncompressedSize)
  if (entry.isEncrypted) throw new Error('it is protected by a password')
  if (entry.compressionMethod === STORED) return packed
  if (entry.compressionMethod === DEFLATE) return inflateRawSync(packed, { maxOutputLength })
  if (entry.compressionMethod === ZSTD) return unpackZstdFrames(packed, maxOutputLength)
  throw new Error(`compression method ${entry.compressionMethod} is not supported`)
}

// Node stops after one frame, and a large member has several.
function unpackZstdFrames(packed: Buffer, size: number): Buffer {
  const frames: Buffer[] = []
  for (let at = 0, room = size; at < packed.length && room > 0; ) {
    const { buffer, engine } = zstdDecompressSync(packed.subarray(at), {
      info: true,
      maxOutputLength: room,
    }) as unknown as { buffer: Buffer; engine: { bytesWritten: number } }
    frames.push(buffer)
    at += engine.bytesWritten || packed.length
    room -= buffer.length
  }
  return Buffer.concat(frames)
}

async function guarded<T>(where: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof HoldfastError || error instanceof BadInput) throw error
    throw new BadInput(`The archive is damaged or cut short: ${messageOf(error).split('. ')[0]}.`, where)
  }
}

class ZipReader extends yauzl.RandomAccessReader {
  readonly #bytes: ByteSource

  constructor(bytes: ByteSource) {
    super()
    this.#bytes = bytes
  }

  override read(
    into: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytesRead?: number) => void,
  ): void {
    this.#bytes.read(position, length).then((chunk) => done(null, chunk.copy(into, offset)), done)
  }
}
