import { fingerprintOf } from '#core/lib/signing/ssh-signature.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { addIdentity, readOwner } from '#core/storage/vault/owner.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { isFingerprint } from '#shared/model/fingerprint.ts'
import type { Identity } from './identity.ts'

/** Someone whose packs this vault accepts, and who can be sent one. */
export interface Member {
  /** In `identities`. */
  ref: number
  /** What this vault calls them, which their grades carry. */
  name: string
  fingerprint: string
  identity: Identity
  enrolledAt: string
  revokedAt: string | null
}

export const enrolmentRecord: RecordKind = {
  kind: 'enrolment',
  table: 'enrolments',
  select:
    'SELECT 0 AS chain, identity_ref AS person, identity, created_at AS createdAt FROM enrolments WHERE ref = ?',
  describe: (row) => `the enrolment of identity ${row.person}`,
}

export function listMembers(db: ReadDb): Member[] {
  return db
    .all<{ ref: number; name: string; file: string; enrolledAt: string; revokedAt: string | null }>(
      `SELECT i.ref, i.name, e.identity AS file, e.created_at AS enrolledAt,
         (SELECT created_at FROM revocations WHERE identity_ref = i.ref) AS revokedAt
       FROM enrolments e JOIN identities i ON i.ref = e.identity_ref ORDER BY i.name`,
    )
    .map(({ file, ...row }) => {
      const identity: Identity = JSON.parse(file)
      return { ...row, identity, fingerprint: fingerprintOf(identity.publicKey) }
    })
}

export function memberWithKey(db: ReadDb, publicKey: string): Member | undefined {
  return listMembers(db).find(({ identity }) => identity.publicKey === publicKey)
}

export function requireMember(db: ReadDb, nameOrFingerprint: string): Member {
  const members = listMembers(db)
  const member = members.find(
    (each) =>
      nameKey(each.name) === nameKey(nameOrFingerprint) || hasFingerprint(each.identity, nameOrFingerprint),
  )
  if (member) return member
  const known =
    members.length > 0 ? `Enrolled: ${members.map(({ name }) => name).join(', ')}.` : 'Nobody is yet.'
  throw new HoldfastError('not-found', `"${nameOrFingerprint}" is not enrolled in this vault. ${known}`)
}

/** Two spellings that a person would take for one name. */
export function nameKey(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()
}

export function hasFingerprint({ publicKey }: Identity, typed: string): boolean {
  return isFingerprint(fingerprintOf(publicKey), typed)
}

export function isNameTaken(db: ReadDb, name: string): boolean {
  return db
    .all<{ name: string }>('SELECT name FROM identities')
    .some((each) => nameKey(each.name) === nameKey(name))
}

/** Enrolling a key again changes nothing. */
export function enrol(tx: WriteDb, identity: Identity, name = identity.name): Member {
  const known = memberWithKey(tx, identity.publicKey)
  if (known) return known
  if (identity.publicKey === readOwner(tx).publicKey) {
    throw new HoldfastError('bad-input', "That is this vault's own identity. Enrol the other person's file.")
  }
  // Grades are told apart by name, so a second key under one name could revise the first's.
  if (isNameTaken(tx, name)) {
    throw new HoldfastError(
      'bad-input',
      `Another key in this vault already goes by "${name}". Enrol this one under another name.`,
    )
  }
  const ref = addIdentity(tx, name, identity.publicKey)
  const sql = 'INSERT INTO enrolments (identity_ref, identity, created_at) VALUES (?, ?, ?)'
  record(tx, enrolmentRecord, tx.run(sql, ref, JSON.stringify(identity), tx.now))
  return memberWithKey(tx, identity.publicKey) as Member
}
