import { parsed } from '#core/lib/documents/parse-with-schema.ts'
import { record } from '#core/storage/chain/record.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ReceivedPack } from '#shared/api/teams.ts'
import type { VerifiedPack } from '../packs/envelope.ts'
import { receiptHead } from '../packs/format.ts'
import { refusal } from '../packs/sealed-lines.ts'
import { logPack } from '../packs/store.ts'
import type { Member } from '../roster.ts'
import { receiptRecord } from './store.ts'

/** Records a reviewer's receipt for a purge. Their exposures stay on record. */
export async function mergeReceipt(job: Job, pack: VerifiedPack, sender: Member): Promise<ReceivedPack> {
  const { purgedAt, packs } = parsed(receiptHead, pack.about, pack.file)
  return job.vault.db.write((tx) => {
    const covered = tx.all<{ ref: number; suite: string; event: string; traces: number }>(
      `SELECT ref, suite, event, traces FROM packs WHERE identity_ref = ? AND (event = 'made' OR event LIKE '%-asked')
         AND digest IN (SELECT value FROM json_each(?)) ORDER BY ref`,
      sender.ref,
      JSON.stringify(packs),
    )
    const latest = covered.at(-1)
    if (!latest)
      throw refusal(
        { reason: 'not-assigned' },
        `${pack.file} is a receipt for packs that this vault never made for ${sender.name}.`,
      )
    for (const { ref } of covered) {
      if (tx.get('SELECT 1 FROM receipts WHERE pack_ref = ?', ref)) continue
      const sql = 'INSERT INTO receipts (pack_ref, purged_at, created_at) VALUES (?, ?, ?)'
      record(tx, receiptRecord, tx.run(sql, ref, purgedAt, tx.now))
    }
    const { suite, event, traces } = latest
    logPack(tx, 'receipt-merged', { digest: pack.digest, person: sender.ref, suite, traces })
    const sql = 'SELECT 1 FROM packs WHERE (identity_ref, suite, event) = (?, ?, ?) AND ref > ?'
    const stillHolds = Boolean(tx.get(sql, sender.ref, suite, event, latest.ref))
    return { kind: 'receipt', file: pack.file, from: sender.name, suite, purgedAt, stillHolds }
  })
}
