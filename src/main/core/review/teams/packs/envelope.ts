import { z } from 'zod'
import { LIMITS, megabytes } from '#core/lib/documents/limits.ts'
import { fromJson, parsed } from '#core/lib/documents/parse-with-schema.ts'
import type { ByteSource } from '#core/lib/documents/source.ts'
import { chooseFile, streamToFile } from '#core/lib/files/write-out.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { checkSignature, fingerprintOf, signMessage } from '#core/lib/signing/ssh-signature.ts'
import { VERSION } from '#core/lib/version.ts'
import type { Owner } from '#core/storage/vault/owner.ts'
import type { Reporter } from '#shared/api/events.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type Identity, identityOf, identitySchema, isSelfSigned } from '../identity.ts'
import { altered, sealLines, unsealLines, wrongRecipient } from './sealed-lines.ts'

// The inside of a pack, whatever it carries: a line of JSON for its head, one for each entry, and last a
// signature over the SHA-256 of each line before it. The head names the recipient, so a pack can't be passed on.

const FORMAT = 'holdfast-pack-1'
const NAMESPACE = 'holdfast-pack'

const headSchema = z.object({
  format: z.literal(FORMAT),
  from: identitySchema,
  to: z.object({ name: z.string(), publicKey: z.string() }),
  about: z.looseObject({ kind: z.string() }),
})

/** No pack replaces another: the one that is there may be all that is left of someone's work. */
export function choosePackFile(typed: string | undefined, stem: string, now: Date): string {
  const time = now.toISOString().slice(0, 19).replaceAll(':', '').replace('T', '-')
  return chooseFile(typed, `${stem}-${time}.pack`, { noun: 'a pack' })
}

export interface Outgoing {
  to: Identity
  about: { kind: string }
  entries: Iterable<[traceId: string, entry: object]>
  /** Records the pack. Until it has returned, there is no file under the pack's name. */
  onWhole(digest: string): void
}

export async function writePack(
  file: string,
  owner: Owner,
  { to, about, entries, onWhole }: Outgoing,
): Promise<void> {
  const head = {
    format: FORMAT,
    from: await identityOf(owner),
    to: { name: to.name, publicKey: to.publicKey },
    about,
  }
  const digests: string[] = []
  function* lines(): Generator<string> {
    const signed = (value: object): string => {
      const line = `${JSON.stringify(value)}\n`
      digests.push(sha256(line))
      return line
    }
    yield signed(head)
    for (const [traceId, entry] of entries) {
      const line = signed(entry)
      if (Buffer.byteLength(line) > LIMITS.recordBytes) {
        const limit = megabytes(LIMITS.recordBytes)
        throw new HoldfastError('bad-input', `Trace ${traceId} is over a pack's limit of ${limit} a trace.`)
      }
      yield line
    }
    yield `${JSON.stringify({ signature: signMessage(owner.seed, NAMESPACE, listed(digests)) })}\n`
  }
  await streamToFile(file, await sealLines(lines(), to), () => onWhole(sha256(listed(digests))))
}

export interface VerifiedPack {
  file: string
  from: Identity
  about: { kind: string }
  /** Names this pack's content, whatever its file is called. */
  digest: string
  /** Reads the file again, and yields only lines that were verified. */
  entries<Entry>(schema: z.ZodType<Entry>, label: string): AsyncGenerator<Entry>
}

/** Reads the whole pack once and keeps only digests. `requireKnown` throws if the signer is not known. */
export async function verifyPack(
  file: string,
  bytes: ByteSource,
  owner: Owner,
  reporter: Reporter,
  requireKnown: (signer: Identity, kind: string) => void,
): Promise<VerifiedPack> {
  const read = (label: string): AsyncGenerator<Buffer> =>
    unsealLines(file, bytes, owner, (done) => reporter.progress({ label, done, total: bytes.size }))

  const digests: string[] = []
  let head: z.output<typeof headSchema> | undefined
  let last: Buffer = Buffer.alloc(0)
  for await (const line of read('Checking the pack')) {
    if (!head) {
      head = readHead(file, line)
      const { name, publicKey } = head.to
      if (publicKey !== owner.publicKey)
        throw wrongRecipient(file, `${name} (${fingerprintOf(publicKey)})`, owner)
      requireKnown(head.from, head.about.kind)
    }
    digests.push(sha256(line))
    last = line
  }
  digests.pop()
  const signature = fromJson(z.object({ signature: z.string() }), last)?.signature
  if (!head || signature === undefined) throw altered(file, 'its signature is missing')
  const check = checkSignature(signature, NAMESPACE, listed(digests))
  if (!check.ok || check.publicKey !== head.from.publicKey)
    throw altered(file, `it is not what ${head.from.name} signed`)

  return {
    file,
    from: head.from,
    about: head.about,
    digest: sha256(listed(digests)),
    async *entries(schema, label) {
      let index = 0
      for await (const line of read(label)) {
        if (index === digests.length) return
        if (sha256(line) !== digests[index]) break
        if (index++ > 0) yield parsed(schema, fromJson(z.unknown(), line), `${file}, entry ${index - 1}`)
      }
      throw altered(file, 'it changed while it was being read')
    },
  }
}

function readHead(file: string, line: Buffer): z.output<typeof headSchema> {
  const format = fromJson(z.object({ format: z.string() }), line)?.format
  if (format !== FORMAT && /^holdfast-pack-\d+$/.test(format ?? '')) {
    throw new HoldfastError(
      'bad-input',
      `${file} is in the format ${format}. Holdfast ${VERSION} reads ${FORMAT}; update Holdfast to open it.`,
    )
  }
  const head = fromJson(headSchema, line)
  if (!head || !isSelfSigned(head.from)) throw altered(file, 'it does not say who made it')
  return head
}

function listed(digests: string[]): Buffer {
  return Buffer.from(digests.map((digest) => `${digest}\n`).join(''))
}
