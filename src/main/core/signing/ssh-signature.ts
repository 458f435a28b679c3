import { createPrivateKey, createPublicKey, hash, type KeyObject, sign, verify } from 'node:crypto'

// OpenSSH's SSHSIG format with Ed25519, so that stock `ssh-keygen -Y verify` checks what Holdfast signs.
const MAGIC = Buffer.from('SSHSIG')
const KEY_TYPE = 'ssh-ed25519'
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex')
const SPKI_PREFIX = Buffer.from('302a300506032b6570032100', 'hex')
const BEGIN = '-----BEGIN SSH SIGNATURE-----'
const END = '-----END SSH SIGNATURE-----'

export type SignatureCheck = { ok: true; publicKey: string } | { ok: false; reason: string }

/** The key's wire form in base64, as it stands in `allowed_signers`. */
export function publicKeyOf(seed: Buffer): string {
  const der = createPublicKey(privateKey(seed)).export({ format: 'der', type: 'spki' })
  return keyBlob(der.subarray(-32)).toString('base64')
}

export function fingerprintOf(publicKey: string): string {
  return `SHA256:${hash('sha256', Buffer.from(publicKey, 'base64'), 'base64').replace(/=+$/, '')}`
}

export function signMessage(seed: Buffer, namespace: string, message: Uint8Array): string {
  const signature = sign(null, signedData(namespace, message), privateKey(seed))
  return armour(Buffer.from(publicKeyOf(seed), 'base64'), namespace, signature)
}

export function checkSignature(armoured: string, namespace: string, message: Uint8Array): SignatureCheck {
  const blob = Buffer.from(armoured.replace(BEGIN, '').replace(END, ''), 'base64')
  const keyStart = MAGIC.length + 8
  const key = blob.subarray(keyStart, keyStart + keyBlob(Buffer.alloc(32)).length).subarray(-32)
  const signature = blob.subarray(-64)
  // Every other byte is fixed, so rebuilding the file from these two checks all of it.
  if (key.length !== 32 || armour(keyBlob(key), namespace, signature) !== armoured) {
    return { ok: false, reason: `is not an intact Ed25519 signature in the namespace ${namespace}` }
  }
  const verifier = createPublicKey({ key: Buffer.concat([SPKI_PREFIX, key]), format: 'der', type: 'spki' })
  return verify(null, signedData(namespace, message), verifier, signature)
    ? { ok: true, publicKey: keyBlob(key).toString('base64') }
    : { ok: false, reason: 'does not match: the signed file was changed after signing' }
}

/** A name that `allowed_signers` and a shell both read as one plain word. */
export function principalOf(name: string): string {
  const word = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9@._]+/g, '-')
  return word.slice(0, 60).replace(/^[-.]+|[-.]+$/g, '') || 'signer'
}

export function allowedSigners(principal: string, namespace: string, publicKey: string): string {
  return `${principal} namespaces="${namespace}" ${KEY_TYPE} ${publicKey}\n`
}

function privateKey(seed: Buffer): KeyObject {
  return createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: 'der', type: 'pkcs8' })
}

function keyBlob(rawKey: Buffer): Buffer {
  return fields(KEY_TYPE, rawKey)
}

function signedData(namespace: string, message: Uint8Array): Buffer {
  return Buffer.concat([MAGIC, fields(namespace, '', 'sha512', hash('sha512', message, 'buffer'))])
}

function armour(key: Buffer, namespace: string, signature: Buffer): string {
  const blob = Buffer.concat([
    MAGIC,
    uint32(1),
    fields(key, namespace, '', 'sha512', fields(KEY_TYPE, signature)),
  ])
  return `${BEGIN}\n${blob.toString('base64').replace(/.{1,70}/g, '$&\n')}${END}\n`
}

function fields(...values: (string | Buffer)[]): Buffer {
  const buffers = values.map((value) => Buffer.from(value))
  return Buffer.concat(buffers.flatMap((bytes) => [uint32(bytes.length), bytes]))
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}
