import { createPrivateKey, createPublicKey, hash, type KeyObject, sign, verify } from 'node:crypto'
import { armour, keyLine, readSignature, type SignatureCheck, signedData, verdictOn } from './ssh-format.ts'

const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex')
const SPKI_PREFIX = Buffer.from('302a300506032b6570032100', 'hex')

/** The key's wire form in base64, as it stands in `allowed_signers`. */
export function publicKeyOf(seed: Buffer): string {
  return keyLine(rawKeyOf(seed))
}

export function fingerprintOf(publicKey: string): string {
  return `SHA256:${hash('sha256', Buffer.from(publicKey, 'base64'), 'base64').replace(/=+$/, '')}`
}

export function signMessage(seed: Buffer, namespace: string, message: Uint8Array): string {
  const signature = sign(null, signedData(namespace, hash('sha512', message, 'buffer')), privateKey(seed))
  return armour(rawKeyOf(seed), namespace, signature)
}

export function checkSignature(armoured: string, namespace: string, message: Uint8Array): SignatureCheck {
  const read = readSignature(armoured, namespace)
  if (!read.ok) return read
  const key = createPublicKey({ key: Buffer.concat([SPKI_PREFIX, read.key]), format: 'der', type: 'spki' })
  const data = signedData(namespace, hash('sha512', message, 'buffer'))
  return verdictOn(read.key, verify(null, data, key, read.signature))
}

function rawKeyOf(seed: Buffer): Buffer {
  return createPublicKey(privateKey(seed)).export({ format: 'der', type: 'spki' }).subarray(-32)
}

function privateKey(seed: Buffer): KeyObject {
  return createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: 'der', type: 'pkcs8' })
}
