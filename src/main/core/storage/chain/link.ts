import { sha384 } from '#core/lib/signing/canonical.ts'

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

/** Its fields are written in canonical order. */
export function hashLink({ seq, at, kind, digest, previous }: LinkBody): string {
  return sha384(JSON.stringify({ at, digest, kind, previous, seq }))
}

/** Nulls are left out, so that a migration can add a column without breaking the older links. */
export function digestContent(content: Row, salt: Buffer): string {
  return sha384(`{"content":${canonicalRow(content)},"salt":"${salt.toString('hex')}"}`)
}

type Row = Record<string, string | number | null>

/** Canonical JSON of a flat row, less its nulls. A run makes two links a call, and the general writer is slow. */
function canonicalRow(row: Row): string {
  return JSON.stringify(
    row,
    Object.keys(row)
      .filter((key) => row[key] !== null)
      .sort(),
  )
}
