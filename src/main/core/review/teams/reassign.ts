import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Reassigned } from '#shared/api/teams.ts'
import { verdictBy } from '../queues/items.ts'
import { listQueues, requireQueue, type StoredQueue } from '../queues/queues.ts'
import { refuseIfRevoked } from './revocations.ts'
import { requireMember } from './roster.ts'

/** The items of a queue that someone was given and has not returned. */
export function unfinishedItems(db: ReadDb, queue: StoredQueue, person: number): number[] {
  return db
    .all<{ ref: number }>(
      `SELECT i.ref FROM queue_items i JOIN assignments a ON a.item_ref = i.ref
       WHERE i.queue_ref = @queue AND a.identity_ref = @person AND ${verdictBy(queue, '@person')} IS NULL`,
      { queue: queue.ref, person },
    )
    .map(({ ref }) => ref)
}

/** An item that the other already has, or every item if nobody is named, returns to the queue. */
export function reassign(tx: WriteDb, params: Params<'team.reassign'>): Reassigned {
  const from = requireMember(tx, params.from)
  const to = params.to === undefined ? null : requireMember(tx, params.to)
  if (to?.ref === from.ref) throw new HoldfastError('bad-input', `Name someone other than ${from.name}.`)
  if (to) refuseIfRevoked(tx, to.fingerprint, 'they can be given no work')
  const result: Reassigned = { from: from.name, to: to?.name ?? null, moved: 0, released: 0, queues: [] }
  for (const queue of params.queue === undefined ? listQueues(tx) : [requireQueue(tx, params.queue)]) {
    const items = unfinishedItems(tx, queue, from.ref)
    if (items.length > 0) result.queues.push({ id: queue.id, name: queue.name })
    for (const item of items) {
      const ONE = 'item_ref = ? AND identity_ref = ?'
      tx.run(`DELETE FROM assignments WHERE ${ONE}`, item, from.ref)
      const moves = to !== null && !tx.get(`SELECT 1 FROM assignments WHERE ${ONE}`, item, to.ref)
      if (moves) tx.run('INSERT INTO assignments VALUES (?, ?)', item, to.ref)
      result[moves ? 'moved' : 'released'] += 1
    }
  }
  return result
}
