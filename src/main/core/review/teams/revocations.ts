import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { PackRefusal } from '#shared/api/teams.ts'
import { showTime } from '#shared/text/display.ts'
import { listMembers, type Member } from './roster.ts'

export const revocationRecord: RecordKind = {
  kind: 'revocation',
  table: 'revocations',
  select:
    'SELECT 0 AS chain, identity_ref AS person, reason, created_at AS createdAt FROM revocations WHERE ref = ?',
  describe: (row) => `the revocation of identity ${row.person}`,
}

/** It is final. What the key sent before stays. */
export function revoke(tx: WriteDb, member: Member, reason: string | undefined): void {
  if (member.revokedAt !== null) return
  const sql = 'INSERT INTO revocations (identity_ref, reason, created_at) VALUES (?, ?, ?)'
  record(tx, revocationRecord, tx.run(sql, member.ref, reason ?? null, tx.now))
}

/** It ignores the date in the file, because whoever holds a revoked key can sign any date. */
export function refuseIfRevoked(db: ReadDb, fingerprint: string, consequence: string): void {
  const { name, revokedAt } = listMembers(db).find((each) => each.fingerprint === fingerprint) ?? {}
  if (!revokedAt) return
  const message = `The key of ${name} was revoked on ${showTime(revokedAt)}, so ${consequence}.`
  throw new HoldfastError('blocked', message, { reason: 'revoked' } satisfies PackRefusal)
}
