import { canonicalJson } from './canonical.ts'
import type { SignatureCheck } from './ssh-format.ts'
import { checkSignature, signMessage } from './ssh-signature.ts'

// The signature is over a value's canonical JSON, so it holds however the file that carries it is spaced or ordered.

export function signJson(seed: Buffer, namespace: string, value: unknown): string {
  return signMessage(seed, namespace, Buffer.from(canonicalJson(value)))
}

export function checkSignedJson(signature: string, namespace: string, value: unknown): SignatureCheck {
  return checkSignature(signature, namespace, Buffer.from(canonicalJson(value)))
}
