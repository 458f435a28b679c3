import { decodeCursor, encodeCursor } from './cursor.js'

// The id breaks ties, so that a cursor names exactly one place in the list.
const newestFirst = (a, b) => b.placedAt - a.placedAt || b.id - a.id

/** One page of orders, and the cursor of the next page or null. */
export function listOrders(orders, { cursor = null, limit = 20 } = {}) {
  let rows = orders.toSorted(newestFirst)
  if (cursor) {
    const last = decodeCursor(cursor)
    rows = rows.filter((order) => newestFirst(last, order) < 0)
  }
  const items = rows.slice(0, limit)
  const end = items.at(-1)
  const next = rows.length > limit ? encodeCursor({ placedAt: end.placedAt, id: end.id }) : null
  return { items, next }
}
