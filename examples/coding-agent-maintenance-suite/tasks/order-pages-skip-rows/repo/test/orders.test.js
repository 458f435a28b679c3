import assert from 'node:assert/strict'
import { test } from 'node:test'
import { listOrders } from '../src/orders.js'

const orders = [
  { id: 1, placedAt: 100 },
  { id: 3, placedAt: 300 },
  { id: 2, placedAt: 200 },
]

test('pages run from newest to oldest', () => {
  const first = listOrders(orders, { limit: 2 })
  assert.deepEqual(first.items, [orders[1], orders[2]])
  assert.deepEqual(listOrders(orders, { limit: 2, cursor: first.next }), { items: [orders[0]], next: null })
})

test('refuses a damaged cursor', () => {
  assert.throws(() => listOrders(orders, { cursor: 'not-a-cursor' }), RangeError)
})
