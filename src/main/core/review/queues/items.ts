import { requireTrace } from '#core/benchmark/traces/list.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { choiceFor, type Sides } from '../grades/preferences.ts'
import { OWNER_REF } from '../grades/reviewer.ts'
import { queueAt, type StoredQueue } from './queues.ts'

/** An item, reached by the id of one of its sides. */
export interface StoredItem {
  ref: number
  id: string
  otherId: string | null
  queue: StoredQueue
  /** The trace on the side that was asked for. */
  traceRef: number
  traceId: string
  task: string
  sides: Sides | null
}

function findItem(db: ReadDb, id: string): StoredItem | undefined {
  const row = db.get<Omit<StoredItem, 'queue' | 'sides'> & { queueRef: number; a: number; b: number | null }>(
    `SELECT i.ref, i.id, other_id AS otherId, queue_ref AS queueRef, t.ref AS traceRef, t.trace_id AS traceId, k.id AS task,
       trace_ref AS a, other_ref AS b
     FROM queue_items i CROSS JOIN traces t ON t.ref = iif(i.id = @id, trace_ref, other_ref)
       CROSS JOIN tasks k ON k.ref = t.task_ref
     WHERE i.id = @id OR other_id = @id`,
    { id },
  )
  if (!row) return undefined
  const { queueRef, a, b, ...item } = row
  return { ...item, queue: queueAt(db, queueRef), sides: b === null ? null : [a, b] }
}

export function requireItem(db: ReadDb, id: string): StoredItem {
  const item = findItem(db, id)
  if (!item) throw new HoldfastError('not-found', `No queue has an item "${id}".`)
  return item
}

/** For the methods that take either a trace's id or the item's that stands for it. */
export function traceBehind(db: ReadDb, id: string): { ref: number; traceId: string } {
  const item = findItem(db, id)
  return { ref: item?.traceRef ?? requireTrace(db, id).ref, traceId: item?.traceId ?? id }
}

/** SQL for what one identity submitted on the item `i`, or null. Anyone's final grade settles an adjudication. */
export function verdictBy({ kind }: StoredQueue, identity: string): string {
  if (kind === 'compare') {
    return `(SELECT ${choiceFor('i.trace_ref')} FROM current_preferences
      WHERE a_ref IN (i.trace_ref, i.other_ref) AND b_ref IN (i.trace_ref, i.other_ref) AND identity_ref = ${identity})`
  }
  const whose = kind === 'adjudicate' ? 'final' : `final IS NULL AND identity_ref = ${identity}`
  return `(SELECT outcome FROM current_grades WHERE trace_ref = i.trace_ref AND ${whose} ORDER BY created_at DESC LIMIT 1)`
}

export function isSubmitted(db: ReadDb, { ref, queue }: StoredItem): boolean {
  return db.value(`SELECT ${verdictBy(queue, OWNER_REF)} FROM queue_items i WHERE ref = ?`, ref) !== null
}

export interface Assigned {
  traceRef: number
  /** Side B of a comparison. */
  otherRef: number | null
}

/**
 * Gives a reviewer the items that still lack one, the least covered first, until they hold `most`.
 * Returns all that they hold, in the queue's order, so that asking again changes nothing.
 */
export function assign(tx: WriteDb, queue: StoredQueue, identityRef: number, most?: number): Assigned[] {
  const held = (): Assigned[] =>
    tx.all(
      `SELECT trace_ref AS traceRef, other_ref AS otherRef FROM queue_items i JOIN assignments a ON a.item_ref = i.ref
       WHERE queue_ref = ? AND identity_ref = ? ORDER BY position`,
      queue.ref,
      identityRef,
    )
  tx.run(
    `INSERT INTO assignments SELECT ref, @identityRef FROM (
       SELECT ref, position,
         (SELECT count(*) FROM assignments WHERE item_ref = i.ref) + (${verdictBy(queue, OWNER_REF)} IS NOT NULL) AS taken
       FROM queue_items i
       WHERE queue_ref = @queue AND NOT EXISTS (SELECT 1 FROM assignments WHERE item_ref = i.ref AND identity_ref = @identityRef)
     ) WHERE taken < @perTrace ORDER BY taken, position LIMIT @room`,
    {
      identityRef,
      queue: queue.ref,
      perTrace: queue.perTrace,
      room: most === undefined ? -1 : Math.max(0, most - held().length),
    },
  )
  return held()
}
