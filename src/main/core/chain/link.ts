import { canonicalJson, sha384 } from '../signing/canonical.ts'

/** What the first link of every chain follows. */
export const GENESIS = sha384('holdfast chain genesis 1')

export const VAULT_CHAIN = 0

/** All that a link's hash covers. It holds no content, so it can be shown to an outsider. */
export interface LinkBody {
  seq: number
  at: string
  kind: string
  digest: string
  previous: string
}

export function hashLink({ seq, at, kind, digest, previous }: LinkBody): string {
  return sha384(canonicalJson({ seq, at, kind, digest, previous }))
}

/** Nulls are left out, so that a migration can add a column without breaking the older links. */
export function digestContent(content: object, salt: Buffer): string {
  const stated = Object.fromEntries(Object.entries(content).filter(([, value]) => value !== null))
  return sha384(canonicalJson({ salt: salt.toString('hex'), content: stated }))
}
