import { deleteSuite } from '#core/benchmark/erasure/delete-suite.ts'
import { scrubFile } from '#core/benchmark/erasure/scrub.ts'
import { awaitImportTurn, settleImport } from '#core/benchmark/imports/staging.ts'
import { catchUp } from '#core/benchmark/search/catch-up.ts'
import { principalOf } from '#core/lib/signing/ssh-format.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Purged } from '#shared/api/teams.ts'
import { choosePackFile, writePack } from '../packs/envelope.ts'
import type { ReceiptHead } from '../packs/format.ts'
import { listReceived, logPack } from '../packs/store.ts'
import { listMembers, type Member } from '../roster.ts'
import { purgeRecord } from './store.ts'

/** Deletes a suite that came in a pack, and only then signs that it did. Asked again, it finishes and signs again. */
export async function purgeJob(
  job: Job,
  { suite, discard, out: typed }: Params<'packs.purge'>,
): Promise<Purged> {
  const { db } = job.vault
  const owner = readOwner(db)
  const out = choosePackFile(typed, `receipt-${principalOf(owner.name)}`, job.clock())
  const release = await awaitImportTurn(job.vault, job)
  try {
    await settleImport(db)
    // Index first. Otherwise an indexer that has already read the suite would store its words after the purge.
    await catchUp(job, { inBackground: false })
    job.progress({ label: 'Deleting the job', done: 0, total: 0 })
    db.maintain('PRAGMA secure_delete = ON')
    db.write((tx) => purge(tx, suite, discard, [...job.recordKinds.values()]))
  } finally {
    release()
  }
  const purged = db.get<{ person: number; receipt: string }>(
    'SELECT identity_ref AS person, receipt FROM purges WHERE suite = ? ORDER BY ref DESC LIMIT 1',
    suite,
  )
  if (!purged) {
    const held = listReceived(db).map((work) => work.suite)
    const hint = held.length > 0 ? `These did: ${held.join(', ')}.` : 'This vault holds none.'
    throw new HoldfastError('bad-input', `Only a suite that came in a pack can be purged. ${hint}`)
  }
  job.report({ label: 'Rewriting the vault', done: 0, total: 0 })
  scrubFile(job.vault)
  const to = listMembers(db).find(({ ref }) => ref === purged.person) as Member
  const about: ReceiptHead = JSON.parse(purged.receipt)
  const traces = db.value<number>('SELECT traces FROM packs WHERE digest = ?', about.packs.at(-1) as string)
  await writePack(out, owner, {
    to: to.identity,
    about,
    entries: [],
    onWhole: (digest) =>
      db.write((tx) => logPack(tx, 'receipt-made', { digest, person: to.ref, suite, traces })),
  })
  return { out, to: to.name, suite, purgedAt: about.purgedAt }
}

function purge(tx: WriteDb, suite: string, discard: boolean, recordKinds: RecordKind[]): void {
  const work = listReceived(tx).find((each) => each.suite === suite)
  if (!work) return
  if (!discard && hasUnreturnedWork(tx, suite))
    throw new HoldfastError(
      'blocked',
      `Nothing was purged: ${suite} has work or drafts that you have not returned. Return them first, or choose to discard them.`,
    )
  const packs = tx.all<{ digest: string }>(
    "SELECT digest FROM packs WHERE suite = ? AND event IN ('opened', 'tasks-opened') ORDER BY ref",
    suite,
  )
  const receipt: ReceiptHead = { kind: 'receipt', purgedAt: tx.now, packs: packs.map(({ digest }) => digest) }
  const links = deleteSuite(tx, suite, recordKinds)
  const sql = 'INSERT INTO purges (suite, identity_ref, receipt, links) VALUES (?, ?, ?, ?)'
  record(tx, purgeRecord, tx.run(sql, suite, work.person, JSON.stringify(receipt), JSON.stringify(links)))
}

/** It goes by the order of the chain's links and not by times, since a clock can be wrong. */
function hasUnreturnedWork(db: ReadDb, suite: string): boolean {
  return Boolean(
    db.get(
      `SELECT 1 FROM links WHERE chain IN (SELECT ref FROM tasks WHERE suite = @suite)
         AND (kind IN ('grade', 'note', 'preference') OR (kind = 'task' AND @suite IN (SELECT suite FROM commissions)))
         AND ref > (SELECT coalesce(max(ref), 0) FROM links WHERE kind = 'pack' AND subject IN (
           SELECT ref FROM packs WHERE suite = @suite AND event IN ('returned', 'result-returned')))
       UNION ALL SELECT 1 FROM drafts d JOIN traces t ON t.ref = d.trace_ref WHERE t.suite = @suite`,
      { suite },
    ),
  )
}
