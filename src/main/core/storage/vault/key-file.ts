import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { decodeText } from '#core/lib/documents/decode.ts'
import { systemCode } from '#core/lib/errors/failure.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { deriveKey, SCRYPT } from './derive-key.ts'
import { DATABASE_FILE, KEY_FILE } from './files.ts'

const FORMAT = 1
const MEND = `Nothing was changed. Copy ${KEY_FILE} from any backup of this vault, and use that backup's passphrase.`

const wrappedKey = z.object({
  kdf: z.literal('scrypt'),
  N: z.literal(SCRYPT.N),
  r: z.literal(SCRYPT.r),
  p: z.literal(SCRYPT.p),
  salt: z.base64(),
  nonce: z.base64(),
  /** AES-256-GCM: the encrypted data key, then the tag. */
  wrapped: z.base64(),
})
export type WrappedKey = z.output<typeof wrappedKey>

const keys = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('wrapped'), passphrase: wrappedKey, recovery: wrappedKey }),
  z.object({ kind: z.literal('demo'), key: z.base64() }),
])
export type Keys = z.output<typeof keys>

const keyFile = z.object({ format: z.literal(FORMAT), keys, checksum: z.string() })

export function readKeys(folder: string): Keys {
  const path = join(folder, KEY_FILE)
  const stored = readJson(path, folder)
  const format = z.object({ format: z.number() }).safeParse(stored).data?.format ?? FORMAT
  if (format > FORMAT) {
    const message = `${folder} was made by a newer Holdfast (key format ${format}; this one reads ${FORMAT}). Update Holdfast to open it.`
    throw new HoldfastError('newer-vault', message)
  }
  // Without the checksum, a flipped bit would look like a wrong passphrase.
  const file = keyFile.safeParse(stored).data
  if (!file || file.checksum !== checksumOf(file.keys)) {
    throw new HoldfastError('damaged', `${path} is damaged. ${MEND}`)
  }
  return file.keys
}

export function writeKeys(folder: string, value: Keys): void {
  const file = { format: FORMAT, keys: value, checksum: checksumOf(value) }
  writeFileAtomically(join(folder, KEY_FILE), `${JSON.stringify(file, null, 2)}\n`, 0o600)
}

export async function wrapKey(dataKey: Buffer, secret: string): Promise<WrappedKey> {
  const salt = randomBytes(16)
  const nonce = randomBytes(12)
  const cipher = createCipheriv('aes-256-gcm', await deriveKey(secret, salt), nonce)
  const wrapped = Buffer.concat([cipher.update(dataKey), cipher.final(), cipher.getAuthTag()])
  return {
    kdf: 'scrypt',
    ...SCRYPT,
    salt: salt.toString('base64'),
    nonce: nonce.toString('base64'),
    wrapped: wrapped.toString('base64'),
  }
}

/** `null` where the secret is wrong. */
export async function unwrapKey(slot: WrappedKey, secret: string): Promise<Buffer | null> {
  const wrappingKey = await deriveKey(secret, Buffer.from(slot.salt, 'base64'))
  const wrapped = Buffer.from(slot.wrapped, 'base64')
  const decipher = createDecipheriv('aes-256-gcm', wrappingKey, Buffer.from(slot.nonce, 'base64'))
  decipher.setAuthTag(wrapped.subarray(-16))
  try {
    return Buffer.concat([decipher.update(wrapped.subarray(0, -16)), decipher.final()])
  } catch {
    return null
  }
}

function checksumOf(value: Keys): string {
  return sha256(canonicalJson(value))
}

function readJson(path: string, folder: string): unknown {
  try {
    return JSON.parse(decodeText(readFileSync(path)))
  } catch (error) {
    if (error instanceof SyntaxError) return null
    if (systemCode(error) !== 'ENOENT' && systemCode(error) !== 'ENOTDIR') throw error
    if (existsSync(join(folder, DATABASE_FILE)))
      throw new HoldfastError('damaged', `${path} is missing. ${MEND}`)
    throw new HoldfastError('not-found', `There is no vault at ${folder}: it has no ${KEY_FILE}.`)
  }
}
