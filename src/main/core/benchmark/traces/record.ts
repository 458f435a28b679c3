import { sha384 } from '#core/lib/signing/canonical.ts'
import type { RecordKind } from '#core/storage/chain/record.ts'
import { assertBlobIntact, decompress } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { isRemnant } from './erasures.ts'
import { blobsIn, digestSteps, type Part } from './part.ts'
import { partsOf } from './parts.ts'
import { SUMMED_UP, summedUp } from './traits.ts'

/** SQL for whether a corrected file has taken the trace `t` out of its suite. */
export const IS_REPLACED = `EXISTS (SELECT 1 FROM replacements r WHERE r.trace_ref = t.ref
  AND r.import_ref NOT IN withdrawn_imports AND r.import_ref NOT IN (SELECT ref FROM pending_imports))`

export const partRecord: RecordKind = {
  kind: 'trace',
  table: 'parts',
  select: `SELECT t.task_ref AS chain, coalesce(t.withdrawn_id, t.trace_id) AS traceId, coalesce(t.withdrawn_suite, t.suite) AS suite, t.task_version AS taskVersion,
      t.seal_ref AS seal, t.run_name AS runName, t.run_path AS runPath, p.slot, p.digest, p.origin, p.created_at AS createdAt
    FROM parts p JOIN traces t ON t.ref = p.trace_ref WHERE p.ref = ?`,
  describe: (row) => `the ${row.slot} of trace ${row.traceId}`,
  audit(db, ref, row) {
    const content = decompress(db.value<Buffer>('SELECT content FROM parts WHERE ref = ?', ref))
    const digest = sha384(content)
    if (digest !== row.digest && !isRemnant(db, 'parts', ref, digest))
      throw new Error('its content was changed')
    auditBodies(db, ref, JSON.parse(content.toString()))
    auditSummary(db, ref)
    auditWithdrawal(db, ref)
  },
}

function auditBodies(db: ReadDb, ref: number, part: Part): void {
  const steps = Iterator.from(
    db.iterate<{ body: Buffer }>('SELECT body FROM steps WHERE part_ref = ? ORDER BY position', ref),
  )
  if (digestSteps(steps.map((step) => decompress(step.body))) !== (part.steps?.digest ?? digestSteps([]))) {
    throw new Error('its steps were changed')
  }
  for (const blob of blobsIn(part)) assertBlobIntact(db, blob)
}

/** A trace may be out of its suite only because it was withdrawn or replaced, and a part only by a recorded withdrawal. */
function auditWithdrawal(db: ReadDb, partRef: number): void {
  const isSound = db.value<number>(
    `SELECT (t.suite = '') = (t.import_ref IN withdrawn_imports OR ${IS_REPLACED})
       AND (t.suite = '') = (t.withdrawn_suite IS NOT NULL)
       AND (p.import_ref NOT IN withdrawn_imports OR p.import_ref IN (SELECT value FROM withdrawals, json_each(files)))
       AND (t.suite = '') = (t.withdrawn_id IS NOT NULL)
     FROM parts p JOIN traces t ON t.ref = p.trace_ref WHERE p.ref = ?`,
    partRef,
  )
  if (!isSound) throw new Error('it is hidden or shown against the record of withdrawals')
}

/** The leaderboard reads the summary columns, so they must still be what the parts add up to. */
function auditSummary(db: ReadDb, partRef: number): void {
  const traceRef = db.value<number>('SELECT trace_ref FROM parts WHERE ref = ?', partRef)
  const parts = partsOf(db, traceRef)
  if (parts.at(-1)?.ref !== partRef) return
  const expected = summedUp(parts)
  const stored = db.get<typeof expected>(`SELECT ${SUMMED_UP.join(', ')} FROM traces WHERE ref = ?`, traceRef)
  const changed = SUMMED_UP.find((column) => stored?.[column] !== expected[column])
  if (changed)
    throw new Error(
      `the trace's ${changed} is ${stored?.[changed]}, but its record gives ${expected[changed]}`,
    )
}
