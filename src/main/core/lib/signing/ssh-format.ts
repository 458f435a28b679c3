// OpenSSH's SSHSIG format with Ed25519, so that stock `ssh-keygen -Y verify` checks what Holdfast signs.
// Only the layout is here, free of Node, so that the verifier page shares it.
const MAGIC = 'SSHSIG'
const KEY_TYPE = 'ssh-ed25519'
const BEGIN = '-----BEGIN SSH SIGNATURE-----'
const END = '-----END SSH SIGNATURE-----'

export type ByteArray = Uint8Array<ArrayBuffer>
type Refusal = { ok: false; reason: string }
export type SignatureCheck = { ok: true; publicKey: string } | Refusal

export function keyLine(rawKey: Uint8Array): string {
  return toBase64(fields(KEY_TYPE, rawKey))
}

export function signedData(namespace: string, sha512: Uint8Array): ByteArray {
  return join(MAGIC, fields(namespace, '', 'sha512', sha512))
}

export function armour(rawKey: Uint8Array, namespace: string, signature: Uint8Array): string {
  const body = fields(fields(KEY_TYPE, rawKey), namespace, '', 'sha512', fields(KEY_TYPE, signature))
  return `${BEGIN}\n${toBase64(join(MAGIC, uint32(1), body)).replace(/.{1,70}/g, '$&\n')}${END}\n`
}

export function readSignature(
  armoured: string,
  namespace: string,
): { ok: true; key: ByteArray; signature: ByteArray } | Refusal {
  const blob = fromBase64(armoured.slice(BEGIN.length, -END.length - 1).slice(0, 4096))
  const keyEnd = MAGIC.length + 8 + fields(KEY_TYPE, new Uint8Array(32)).length
  const key = blob.slice(keyEnd - 32, keyEnd)
  const signature = blob.slice(-64)
  // Every other byte is fixed, so rebuilding the file from these two checks all of it.
  return key.length === 32 && armour(key, namespace, signature) === armoured
    ? { ok: true, key, signature }
    : { ok: false, reason: `is not an intact Ed25519 signature in the namespace ${namespace}` }
}

export function verdictOn(rawKey: Uint8Array, matches: boolean): SignatureCheck {
  return matches
    ? { ok: true, publicKey: keyLine(rawKey) }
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

export function toBase64(bytes: Uint8Array): string {
  return btoa(String.fromCharCode(...bytes))
}

/** What isn't base64 gives no bytes. */
export function fromBase64(text: string): ByteArray {
  try {
    return Uint8Array.from(atob(text), (character) => character.charCodeAt(0))
  } catch {
    return new Uint8Array()
  }
}

function fields(...values: (string | Uint8Array)[]): ByteArray {
  return join(...values.map((value) => join(value)).flatMap((bytes) => [uint32(bytes.length), bytes]))
}

function join(...parts: (string | Uint8Array)[]): ByteArray {
  return Uint8Array.from(
    parts.flatMap((part) => [...(typeof part === 'string' ? new TextEncoder().encode(part) : part)]),
  )
}

function uint32(value: number): ByteArray {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value)
}
