import {
  type ByteArray,
  fromBase64,
  readSignature,
  type SignatureCheck,
  signedData,
  toBase64,
  verdictOn,
} from './ssh-format.ts'

// The checking half of `ssh-signature.ts`, on the cryptography that Node and browsers share.

export async function checkSignature(
  armoured: string,
  namespace: string,
  message: ByteArray,
): Promise<SignatureCheck> {
  const read = readSignature(armoured, namespace)
  if (!read.ok) return read
  const data = signedData(namespace, await digest('SHA-512', message))
  const key = await crypto.subtle
    .importKey('raw', read.key, 'Ed25519', false, ['verify'])
    .catch((error: Error) => {
      // Bytes that are no key are a bad signature. A browser without Ed25519 must say so instead.
      if (error.name !== 'DataError') throw error
      return null
    })
  return verdictOn(
    read.key,
    key !== null && (await crypto.subtle.verify('Ed25519', key, read.signature, data)),
  )
}

export async function fingerprintOf(publicKey: string): Promise<string> {
  return `SHA256:${toBase64(await digest('SHA-256', fromBase64(publicKey))).replace(/=+$/, '')}`
}

export async function sha256(bytes: ByteArray): Promise<string> {
  return Array.from(await digest('SHA-256', bytes), (byte) => byte.toString(16).padStart(2, '0')).join('')
}

async function digest(algorithm: string, bytes: ByteArray): Promise<ByteArray> {
  return new Uint8Array(await crypto.subtle.digest(algorithm, bytes))
}
