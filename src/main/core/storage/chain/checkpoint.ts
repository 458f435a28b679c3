import { leafHash, merkleRoot } from '#core/lib/signing/merkle.ts'
import type { WriteDb } from '../database/database.ts'
import { recordEvent } from './events.ts'
import type { Head } from './record.ts'

/** The Merkle root of the tasks' heads, in the order in which the tasks were created. */
export function rootOfHeads(heads: string[]): string {
  return merkleRoot(heads.map((head) => leafHash(Buffer.from(head, 'hex')))).toString('hex')
}

/** Folds every task's chain into the vault's, so that the one head returned vouches for all of them. */
export function checkpoint(tx: WriteDb): Head {
  const heads = tx
    .all<{ head: string }>(
      'SELECT lower(hex(hash)) AS head, max(seq) FROM links WHERE chain > 0 GROUP BY chain ORDER BY chain',
    )
    .map((row) => row.head)
  return recordEvent(tx, 'checkpoint', { root: rootOfHeads(heads), tasks: heads.length })
}
