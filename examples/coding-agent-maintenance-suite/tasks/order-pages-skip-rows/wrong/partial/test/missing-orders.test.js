import assert from 'node:assert/strict'
import { test } from 'node:test'
import { listOrders } from '../src/orders.js'

test('no order is lost across a page break', () => {
  const sale = [1, 2, 3].map((id) => ({ id, placedAt: 500 + id }))
  const one = listOrders(sale, { limit: 2 })
  const two = listOrders(sale, { limit: 2, cursor: one.next })
  assert.deepEqual([...one.items, ...two.items].map((order) => order.id).sort(), [1, 2, 3])
})
