import { decodeCursor, encodeCursor } from './cursor.js'

const newestFirst = (a, b) => b.placedAt - a.placedAt

/** One page of orders, and the cursor of the next page or null. */
export function listOrders(orders, { cursor = null, limit = 20 } = {}) {
  const offset = cursor ? decodeCursor(cursor).offset : 0
  const items = orders.toSorted(newestFirst).slice(offset, offset + limit)
  const next = offset + limit < orders.length ? encodeCursor({ offset: offset + limit }) : null
  return { items, next }
}
