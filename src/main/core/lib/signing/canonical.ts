import { hash } from 'node:crypto'
import canonicalize from 'canonicalize'

/** RFC 8785 canonical JSON. Members that are `undefined` are left out. */
export function canonicalJson(value: unknown): string {
  const text = canonicalize(value)
  if (text === undefined) throw new TypeError('The value has no JSON form')
  return text
}

export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data, 'hex')
}

export function sha384(data: string | Uint8Array): string {
  return hash('sha384', data, 'hex')
}
