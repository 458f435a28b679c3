import { pipeline, Readable } from 'node:stream'
import { createZstdCompress, createZstdDecompress } from 'node:zlib'
import { Decrypter, Encrypter, Stanza } from 'age-encryption'
import { LIMITS, megabytes } from '#core/lib/documents/limits.ts'
import { type ByteSource, chunksOf } from '#core/lib/documents/source.ts'
import { fingerprintOf } from '#core/lib/signing/ssh-signature.ts'
import type { Owner } from '#core/storage/vault/owner.ts'
import { asProblem, type Problem } from '#shared/api/problem.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { PackRefusal } from '#shared/api/teams.ts'
import { decryptionKey, type Identity } from '../identity.ts'

// The outside of a pack: lines of text, compressed with zstd and encrypted with age.

// Age can't say whom a file is for, so an extra stanza does. It is readable, and the header's MAC covers it.
const ADDRESS = 'holdfast-pack'
const AGE_START = 'age-encryption.org/v1\n'
const HEADER_WITHIN_BYTES = 8192
// Small, since progress and a cancel are heard once a read.
const READ_BYTES = 65_536
const NEWLINE = 0x0a

export function refusal(details: PackRefusal, said: string | Problem): HoldfastError {
  const { message, remedy } = asProblem(said)
  return new HoldfastError('blocked', { message: `${message} Nothing was changed.`, remedy }, details)
}

export function altered(file: string, cause: string): HoldfastError {
  return refusal(
    { reason: 'altered' },
    `${file} was altered or damaged after it was made: ${cause}. Ask for it again.`,
  )
}

export function wrongRecipient(file: string, addressee: string, owner: Owner): HoldfastError {
  return refusal(
    { reason: 'wrong-recipient' },
    `${file} is for ${addressee}, but this vault belongs to ${owner.name} (${owner.fingerprint}).`,
  )
}

export async function sealLines(lines: Iterable<string>, to: Identity): Promise<AsyncIterable<Uint8Array>> {
  const encrypter = new Encrypter()
  encrypter.addRecipient(to.recipient)
  encrypter.addRecipient({
    wrapFileKey: () => [new Stanza([ADDRESS, fingerprintOf(to.publicKey)], Buffer.from(to.name))],
  })
  const source = Readable.from(lines, { objectMode: false })
  // A failure destroys the last stream, and so reaches whoever reads it.
  const compressed = pipeline(source, createZstdCompress(), () => {})
  return encrypter.encrypt(ReadableStream.from(compressed))
}

/** Each line with its line break. `onRead` is told how far into the file the reading is. */
export async function* unsealLines(
  file: string,
  bytes: ByteSource,
  owner: Owner,
  onRead: (position: number) => void,
): AsyncGenerator<Buffer> {
  const chunks = async function* (): AsyncGenerator<Buffer> {
    let position = 0
    for await (const chunk of chunksOf(bytes, 0, READ_BYTES)) {
      if (position === 0) requireAge(file, chunk)
      position += chunk.length
      onRead(position)
      yield chunk
    }
    if (position === 0) throw new HoldfastError('bad-input', `${file} is empty.`)
  }
  const decrypter = new Decrypter()
  decrypter.addIdentity(await decryptionKey(owner))
  decrypter.addIdentity({ unwrapFileKey: (stanzas: Stanza[]) => refuseAddress(file, stanzas, owner) })
  try {
    const plain = await decrypter.decrypt(ReadableStream.from(chunks()))
    yield* splitLines(
      file,
      pipeline(Readable.from(plain), createZstdDecompress(), () => {}),
    )
  } catch (error) {
    const isOfFileSystem = error instanceof Error && 'syscall' in error
    if (error instanceof HoldfastError || isOfFileSystem) throw error
    throw altered(file, 'its encryption does not check out')
  }
}

function requireAge(file: string, start: Buffer): void {
  const head = start.toString('latin1', 0, HEADER_WITHIN_BYTES)
  if (head.startsWith(AGE_START) && head.includes('\n--- ')) return
  if (head.includes(AGE_START.trim()) || head.includes(`-> ${ADDRESS} `))
    throw altered(file, 'its header is broken')
  const hint = head.includes('holdfast-identity-') ? ' It is an identity file: enrol its owner with it.' : ''
  throw new HoldfastError('bad-input', `${file} is not a Holdfast pack.${hint}`)
}

/** Reached only when the owner's key doesn't fit. */
function refuseAddress(file: string, stanzas: Stanza[], owner: Owner): never {
  const address = stanzas.find(({ args }) => args[0] === ADDRESS)
  if (!address)
    throw new HoldfastError('bad-input', `${file} is encrypted with age, but is not a Holdfast pack.`)
  if (address.args[1] === owner.fingerprint) throw altered(file, 'its key does not fit')
  throw wrongRecipient(file, `${Buffer.from(address.body)} (${address.args[1]})`, owner)
}

async function* splitLines(file: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = []
  let held = 0
  for await (let chunk of chunks) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end + 1)])
      pieces = []
      held = 0
      chunk = chunk.subarray(end + 1)
    }
    pieces.push(chunk)
    held += chunk.length
    if (held > LIMITS.recordBytes) {
      const limit = megabytes(LIMITS.recordBytes)
      throw new HoldfastError('bad-input', `${file} holds a trace that is larger than the limit of ${limit}.`)
    }
  }
  if (held > 0) throw altered(file, 'it ends in the middle of a line')
}
