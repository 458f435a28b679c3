import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Grade } from '#shared/model/grade.ts'
import { addPreference, preferenceBodies } from '../grades/preferences.ts'
import { ownerAsReviewer } from '../grades/reviewer.ts'
import { saveGrade, undoGrade } from '../grades/save-grade.ts'
import { entryBefore, undoUid } from '../grades/undo.ts'
import { wasUnblinded } from '../traces/unblinded.ts'
import { requireItem, type StoredItem } from './items.ts'

export function submitGrade(tx: WriteDb, { item: id, spentMs, ...input }: Params<'queues.grade'>): Grade {
  const item = requireItem(tx, id)
  if (item.sides) throw new HoldfastError('bad-input', 'This item is a pair. Choose A, B or equal.')
  const { sampled, kind } = item.queue
  const final = kind === 'adjudicate'
  finish(tx, item, spentMs)
  // An adjudicator reads the other grades, so a final grade is never blind.
  return saveGrade(tx, item.traceRef, input, { blind: !final && isBlind(tx, item), sampled, final })
}

export function submitChoice(tx: WriteDb, { item: id, choice, spentMs }: Params<'queues.prefer'>): void {
  const item = requireItem(tx, id)
  if (!item.sides) throw new HoldfastError('bad-input', 'This item is one trace. Give it an outcome.')
  finish(tx, item, spentMs)
  addPreference(tx, item.sides, { ...ownerAsReviewer(tx), choice, blind: isBlind(tx, item) })
}

export function undoSubmission(tx: WriteDb, id: string): void {
  const { sides, traceRef, queue } = requireItem(tx, id)
  if (!sides) {
    undoGrade(tx, traceRef, queue.kind === 'adjudicate')
    return
  }
  const owner = ownerAsReviewer(tx)
  const entries = preferenceBodies(tx, sides, owner.identityRef)
  if (!entries.at(-1)?.choice) throw new HoldfastError('bad-input', 'You have no choice here to take back.')
  const { choice = null, blind = false } = entryBefore(entries) ?? {}
  addPreference(tx, sides, { ...owner, uid: undoUid(), choice, blind })
}

export function markItem(tx: WriteDb, { item: id, here, skipped, flagged }: Params<'queues.mark'>): void {
  const item = requireItem(tx, id)
  if (here) tx.run('UPDATE queues SET stopped_at = ? WHERE ref = ?', item.id, item.queue.ref)
  if (flagged !== undefined)
    tx.run('UPDATE queue_items SET flagged = ? WHERE ref = ?', Number(flagged), item.ref)
  if (skipped !== undefined)
    tx.run('UPDATE queue_items SET skipped = ? WHERE ref = ?', Number(skipped), item.ref)
  if (skipped)
    tx.run('UPDATE queues SET stopped_at = NULL WHERE ref = ? AND stopped_at = ?', item.queue.ref, item.id)
}

function isBlind(db: ReadDb, { queue, sides, traceRef }: StoredItem): boolean {
  return queue.blind && !(sides ?? [traceRef]).some((ref) => wasUnblinded(db, ref))
}

function finish(tx: WriteDb, { ref }: StoredItem, spentMs?: number): void {
  tx.run(
    'UPDATE queue_items SET skipped = 0, spent_ms = coalesce(spent_ms, ?) WHERE ref = ?',
    spentMs ?? null,
    ref,
  )
}
