import assert from 'node:assert/strict'
import { test } from 'node:test'
import { listOrders } from '../src/orders.js'

test('orders of the same second are kept across a page break', () => {
  const sale = [1, 2, 3].map((id) => ({ id, placedAt: 500 }))
  const one = listOrders(sale, { limit: 2 })
  const two = listOrders(sale, { limit: 2, cursor: one.next })
  assert.deepEqual([...one.items, ...two.items].map((order) => order.id).sort(), [1, 2, 3])
})
