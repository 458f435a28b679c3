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
      // From one chain to the next by their index, which visits no link but the heads.
      `WITH RECURSIVE chains (id) AS (
         SELECT 0 UNION ALL SELECT (SELECT min(chain) FROM links WHERE chain > id) FROM chains WHERE id NOT NULL
       ) SELECT (SELECT lower(hex(hash)) FROM links WHERE chain = id ORDER BY seq DESC LIMIT 1) AS head
       FROM chains WHERE id > 0 ORDER BY id`,
    )
    .map((row) => row.head)
  return recordEvent(tx, 'checkpoint', { root: rootOfHeads(heads), tasks: heads.length })
}
