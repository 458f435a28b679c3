import { randomBytes } from 'node:crypto'
import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import type { Json } from '#shared/model/json.ts'
import { withoutReviewer } from '#shared/model/ledger.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import type { Digests } from './format.ts'

/** What a blind pack withholds of one trace. It stays in the custodian's vault. */
export type Hidden = Record<string, { salt: string; value: Json }>

/** Each field has a salt of its own: there are few models, and a bare digest of one is soon guessed. */
export function hide({ traceId, model, provider, score, passed, ledger }: TraceDetail): Hidden {
  const judge = ledger
    .map(withoutReviewer)
    .filter((row) => row.decidedBy === 'judge')
    .map(({ check, earned, decider = null }) => ({ check, earned, decider }))
  return Object.fromEntries(
    Object.entries({ traceId, model, provider, score, passed, judge }).map(([field, value]) => [
      field,
      { salt: randomBytes(32).toString('hex'), value },
    ]),
  )
}

export function digestsOf(hidden: Hidden | null): Digests {
  if (!hidden) return null
  return Object.fromEntries(
    Object.entries(hidden).map(([field, { salt, value }]) => [field, sha256(salt + canonicalJson(value))]),
  )
}
