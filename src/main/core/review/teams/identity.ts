import { hkdfSync, type webcrypto } from 'node:crypto'
import { identityToRecipient } from 'age-encryption'
import { z } from 'zod'
import { checkSignedJson, signJson } from '#core/lib/signing/signed-json.ts'
import type { Owner } from '#core/storage/vault/owner.ts'
import { label } from '#shared/api/method.ts'

export const IDENTITY_FORMAT = 'holdfast-identity-1'
const NAMESPACE = 'holdfast-identity'
const X25519_PKCS8_PREFIX = Buffer.from('302e020100300506032b656e04220420', 'hex')

export const identitySchema = z.strictObject({
  format: z.literal(IDENTITY_FORMAT),
  name: label,
  publicKey: z.base64().max(100),
  /** The age recipient that packs for this person are encrypted to. */
  recipient: z.string().regex(/^age1[a-z0-9]{58}$/),
  signature: z.string().max(1000),
})

/** All that one person needs of another. It is signed by its own key, so the fingerprint vouches for the rest. */
export type Identity = z.output<typeof identitySchema>

export async function identityOf(owner: Owner): Promise<Identity> {
  const body = {
    format: IDENTITY_FORMAT,
    name: owner.name,
    publicKey: owner.publicKey,
    recipient: await identityToRecipient(await decryptionKey(owner)),
  } as const
  return { ...body, signature: signJson(owner.seed, NAMESPACE, body) }
}

export function isSelfSigned({ signature, ...body }: Identity): boolean {
  const check = checkSignedJson(signature, NAMESPACE, body)
  return check.ok && check.publicKey === body.publicKey
}

/** Derived from the signing key, so that any backup of a vault, however old, opens its packs. */
export function decryptionKey({ seed }: Owner): Promise<webcrypto.CryptoKey> {
  const scalar = Buffer.from(hkdfSync('sha256', seed, '', 'holdfast pack key 1', 32))
  const der = Buffer.concat([X25519_PKCS8_PREFIX, scalar])
  return crypto.subtle.importKey('pkcs8', der, 'X25519', false, ['deriveBits'])
}
