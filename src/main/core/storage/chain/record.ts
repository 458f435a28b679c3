import { randomBytes } from 'node:crypto'
import type { ReadDb, WriteDb } from '../database/database.ts'
import { digestContent, GENESIS, hashLink } from './link.ts'

export type RecordedRow = { chain: number } & Record<string, string | number | null>

/** How the rows of one table are put on a chain, and checked against it later. */
export interface RecordKind {
  kind: string
  table: string
  /** Selects one row by ref: the `chain` that it belongs on, and the content that its link covers. */
  select: string
  describe(row: RecordedRow): string
  /** Throws if something that the row covers only by digest, or that is derived from it, has changed. */
  audit?(db: ReadDb, ref: number, row: RecordedRow): void
}

export interface Head {
  seq: number
  hash: string
}

export function headOf(db: ReadDb, chain: number): Head {
  const sql = 'SELECT seq, lower(hex(hash)) AS hash FROM links WHERE chain = ? ORDER BY seq DESC LIMIT 1'
  return db.get<Head>(sql, chain) ?? { seq: 0, hash: GENESIS }
}

const SALT_BYTES = 16
let salts = Buffer.alloc(0)

// Drawn in bulk: a call for random bytes costs more than hashing a link.
function freshSalt(): Buffer {
  if (salts.length === 0) salts = randomBytes(SALT_BYTES * 256)
  const salt = salts.subarray(0, SALT_BYTES)
  salts = salts.subarray(SALT_BYTES)
  return salt
}

/** Appends the link for a row. It is read back, so the link covers exactly what was stored. */
export function record(tx: WriteDb, { kind, select }: RecordKind, ref: number): Head {
  const row = tx.get<RecordedRow>(select, ref)
  if (!row) throw new Error(`There is no ${kind} ${ref} to record`)
  const { chain, ...content } = row
  const salt = freshSalt()
  const digest = digestContent(content, salt)
  const previous = headOf(tx, chain)
  const seq = previous.seq + 1
  const hash = hashLink({ seq, at: tx.now, kind, digest, previous: previous.hash })
  tx.run(
    `INSERT INTO links (chain, seq, at, kind, subject, salt, digest, hash)
     VALUES (?, ?, ?, ?, ?, ?, unhex(?), unhex(?))`,
    chain,
    seq,
    tx.now,
    kind,
    ref,
    salt,
    digest,
    hash,
  )
  return { seq, hash }
}

/** For rows whose text was erased. With its salt, a link's digest would confirm a guess at a short note. */
export function forgetSalts(tx: WriteDb, chain: number, kind: string, refs: number[]): void {
  const sql =
    "UPDATE links SET salt = x'' WHERE chain = ? AND kind = ? AND subject IN (SELECT value FROM json_each(?))"
  tx.run(sql, chain, kind, JSON.stringify(refs))
}
