import { randomInt } from 'node:crypto'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { MAX_QUEUE_ITEMS, type Queue } from '#shared/model/queue.ts'
import { showCount } from '#shared/text/display.ts'
import type { Sides } from '../grades/preferences.ts'
import { freshId } from '../grades/reviewer.ts'

export interface StoredQueue extends Queue {
  ref: number
  stoppedAt: string | null
}

export interface NewQueue
  extends Pick<Queue, 'suite' | 'name'>,
    Partial<Omit<Queue, 'suite' | 'name' | 'createdAt'>> {
  /** Pairs for a comparison. In random order they are shuffled here; by impact they stay as given. */
  traceRefs: number[] | Sides[]
}

/** Each vault shuffles for itself, so no two reviewers share an order or the sides of a pair. */
export function createQueue(tx: WriteDb, queue: NewQueue): StoredQueue {
  const {
    id = freshId('q', 4),
    suite,
    name,
    kind = 'grade',
    order = 'random',
    perTrace = 1,
    traceRefs,
  } = queue
  if (traceRefs.length > MAX_QUEUE_ITEMS) {
    throw new HoldfastError(
      'bad-input',
      `A queue holds at most ${showCount(MAX_QUEUE_ITEMS)} items, and this would have ${showCount(traceRefs.length)}. Narrow the filter, or set a limit.`,
    )
  }
  const ref = tx.run(
    `INSERT INTO queues (id, suite, name, kind, ordering, blind, sampled, per_trace, created_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    id,
    suite,
    name,
    kind,
    order,
    Number(queue.blind ?? true),
    Number(queue.sampled ?? false),
    perTrace,
    tx.now,
  )
  const units = [...new Map(traceRefs.map((unit) => [String([unit].flat().sort()), [unit].flat()])).values()]
  for (const [position, unit] of (order === 'random' ? shuffled(units) : units).entries()) {
    const [a, b = null] = shuffled(unit) as [number, number?]
    tx.run(
      'INSERT INTO queue_items (id, queue_ref, position, trace_ref, other_id, other_ref) VALUES (?, ?, ?, ?, ?, ?)',
      freshId('i', 8),
      ref,
      position,
      a,
      b && freshId('i', 8),
      b,
    )
  }
  return requireQueue(tx, id)
}

export function shuffled<Item>(items: Item[]): Item[] {
  const order = [...items]
  for (let last = order.length - 1; last > 0; last--) {
    const other = randomInt(last + 1)
    ;[order[last], order[other]] = [order[other] as Item, order[last] as Item]
  }
  return order
}

/** Newest first. */
function queuesWhere(db: ReadDb, condition: string, value: string | number | null): StoredQueue[] {
  return db
    .all<Omit<StoredQueue, 'blind' | 'sampled'> & { blind: number; sampled: number }>(
      `SELECT ref, id, suite, name, kind, ordering AS "order", blind, sampled, per_trace AS perTrace,
         stopped_at AS stoppedAt, created_at AS createdAt
       FROM queues WHERE ${condition} ORDER BY ref DESC`,
      { value },
    )
    .map((row) => ({ ...row, blind: row.blind === 1, sampled: row.sampled === 1 }))
}

export function listQueues(db: ReadDb, suite?: string): StoredQueue[] {
  return queuesWhere(db, 'suite = coalesce(@value, suite)', suite ?? null)
}

export function queueAt(db: ReadDb, ref: number): StoredQueue {
  return queuesWhere(db, 'ref = @value', ref)[0] as StoredQueue
}

/** By its id, or by its name where only one has it. */
export function requireQueue(db: ReadDb, id: string): StoredQueue {
  const [queue, ...namesakes] = queuesWhere(db, 'id = @value OR name = @value', id)
  if (!queue) throw new HoldfastError('not-found', `There is no queue "${id}" in this vault.`)
  if (namesakes.length === 0) return queue
  const ids = [queue, ...namesakes].map((each) => each.id).join(', ')
  throw new HoldfastError('bad-input', `Several queues are named "${id}". Give an id: ${ids}.`)
}

export function removeQueue(tx: WriteDb, id: string): void {
  tx.run('DELETE FROM queues WHERE ref = ?', requireQueue(tx, id).ref)
}
