import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { extract } from 'tar-stream'
import { messageOf } from '#shared/api/result.ts'
import { BadInput } from '../errors/bad-input.ts'
import { systemCode } from '../errors/failure.ts'
import { LIMITS, megabytes } from './limits.ts'
import { type ByteSource, bytesOf } from './source.ts'
import { openZip } from './zip.ts'

export interface ArchiveMember {
  name: string
  size: number
  read(): Promise<Buffer>
}

// Zip files that are one document, and not a folder of them.
const OWN_FORMATS = ['header.json', '_journal/start.json', 'xl/workbook.xml']
const SMALL_BYTES = 100 * 2 ** 20

export async function isGzip(bytes: ByteSource): Promise<boolean> {
  return (await bytes.read(0, 3)).toString('hex') === '1f8b08'
}

export async function gunzipped(bytes: ByteSource): Promise<ByteSource> {
  const limit = Math.min(LIMITS.unpackedBytes, mostFor(bytes))
  const tooLarge = new BadInput(
    `It unpacks to more than ${megabytes(limit)}, the limit for a gzip file of its size. Unpack it, and import that.`,
  )
  // A gzip file's last four bytes state its size, so an oversized one is refused without unpacking. A false size is
  // caught later.
  const stated = bytes.size < 8 ? 0 : (await bytes.read(bytes.size - 4, 4)).readUInt32LE()
  if (bytes.size > limit) throw tooLarge
  const maxOutputLength = stated > limit ? Math.min(limit, SMALL_BYTES) : limit
  const packed = await bytes.read(0, bytes.size)
  try {
    return bytesOf(await promisify(gunzip)(packed, { maxOutputLength }))
  } catch (error) {
    throw systemCode(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLarge : damaged(error)
  }
}

/** `null` unless it is a zip or tar archive of other files. Links in it are left out. */
export async function membersOf(bytes: ByteSource): Promise<ArchiveMember[] | null> {
  const head = await bytes.read(0, 262)
  if (head.toString('latin1', 257) === 'ustar') return tarMembers(bytes)
  if (head.toString('hex', 0, 4) !== '504b0304') return null
  const zip = await openZip(bytes)
  if (OWN_FORMATS.some(zip.has)) return null
  const members = zip.names
    .filter((name) => !name.endsWith('/'))
    .map((name) => ({ name, size: zip.sizeOf(name), read: () => zip.read(name, LIMITS.unpackedBytes) }))
  if (members.reduce((size, member) => size + member.size, 0) > mostFor(bytes)) {
    throw new BadInput(
      `It unpacks to more than ${megabytes(mostFor(bytes))}, the limit for an archive of its size.`,
    )
  }
  return members
}

function mostFor({ size }: ByteSource): number {
  return Math.min(LIMITS.fileBytes, Math.max(SMALL_BYTES, size * LIMITS.expansion))
}

async function tarMembers(bytes: ByteSource): Promise<ArchiveMember[]> {
  if (bytes.size > LIMITS.unpackedBytes)
    throw new BadInput(
      `It is a tar archive of over ${megabytes(LIMITS.unpackedBytes)}. Unpack it, and import the folder.`,
    )
  const members: ArchiveMember[] = []
  const tar = extract()
  tar.end(await bytes.read(0, bytes.size))
  try {
    for await (const entry of tar) {
      const pieces = (await Array.fromAsync(entry)) as Buffer[]
      const size = entry.header.size ?? 0
      if (entry.header.type === 'file')
        members.push({ name: entry.header.name, size, read: async () => Buffer.concat(pieces) })
    }
  } catch (error) {
    throw damaged(error)
  }
  return members
}

function damaged(error: unknown): BadInput {
  return new BadInput(`The archive is damaged or cut short: ${messageOf(error).replace(/\.$/, '')}.`)
}
