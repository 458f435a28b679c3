import { randomBytes } from 'node:crypto'
import { fingerprintOf, publicKeyOf } from '#core/lib/signing/ssh-signature.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type RecordKind, record } from '../chain/record.ts'
import type { ReadDb, WriteDb } from '../database/database.ts'

export interface Owner {
  ref: number
  name: string
  publicKey: string
  fingerprint: string
  seed: Buffer
}

export const identityRecord: RecordKind = {
  kind: 'identity',
  table: 'identities',
  select: 'SELECT 0 AS chain, name, public_key AS publicKey FROM identities WHERE ref = ?',
  describe: (row) => `the identity of ${row.name}`,
  audit(db, ref, row) {
    const seed = db.value<Buffer | null>('SELECT seed FROM identities WHERE ref = ?', ref)
    if (seed && publicKeyOf(seed) !== row.publicKey) throw new Error('its signing key was replaced')
  },
}

export function createOwner(tx: WriteDb, name: string): void {
  const seed = randomBytes(32)
  addIdentity(tx, name, publicKeyOf(seed), seed)
}

/** Only the owner's has a `seed`, the private half of the key. Returns its ref. */
export function addIdentity(
  tx: WriteDb,
  name: string,
  publicKey: string,
  seed: Buffer | null = null,
): number {
  const ref = tx.run(
    'INSERT INTO identities (name, public_key, seed) VALUES (?, ?, ?)',
    name,
    publicKey,
    seed,
  )
  record(tx, identityRecord, ref)
  return ref
}

export function readOwner(db: ReadDb): Owner {
  const row = db.get<Omit<Owner, 'fingerprint'>>(
    'SELECT ref, name, public_key AS publicKey, seed FROM identities WHERE seed IS NOT NULL ORDER BY ref LIMIT 1',
  )
  if (!row) throw new HoldfastError('damaged', "The vault has lost its owner's signing key.")
  return { ...row, fingerprint: fingerprintOf(row.publicKey) }
}
