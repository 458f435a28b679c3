import { decodeCursor, encodeCursor } from './cursor.js'

const newestFirst = (a, b) => b.placedAt - a.placedAt

/** One page of orders, and the cursor of the next page or null. */
export function listOrders(orders, { cursor = null, limit = 20 } = {}) {
  let rows = orders.toSorted(newestFirst)
  if (cursor) {
    const last = decodeCursor(cursor)
    rows = rows.filter((order) => order.placedAt < last.placedAt)
  }
  const items = rows.slice(0, limit)
  const next = rows.length > limit ? encodeCursor({ placedAt: items.at(-1).placedAt }) : null
  return { items, next }
}
