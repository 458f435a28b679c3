import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { listOrders } from '../../src/orders.js'
import { runDelivered } from './run-delivered.js'

const DELIVERED = 'test/missing-orders.test.js'
const faulty = { 'src/orders.js': () => readFileSync(new URL('faulty-orders.js', import.meta.url), 'utf8') }
let fixedRun
const onFixedCode = () => (fixedRun ??= runDelivered(DELIVERED))

const placedAt = (...times) => times.map((time, index) => ({ id: index + 1, placedAt: time }))

/** The sorted ids that a client sees. `change` gives the table for each later page. */
function walk(table, limit, change = (rows) => rows) {
  const seen = []
  let cursor = null
  for (let pages = 0; pages < 50; pages++) {
    const page = listOrders(table, { cursor, limit })
    seen.push(...page.items.map((row) => row.id))
    if (!page.next) return seen.sort((x, y) => x - y)
    cursor = page.next
    table = change(table, page)
  }
  assert.fail('The pages never end')
}

test('a burst longer than a page is listed once', () => {
  for (const limit of [1, 2, 3]) assert.deepEqual(walk(placedAt(5, 7, 7, 7, 7, 7, 9), limit), [1, 2, 3, 4, 5, 6, 7])
})

test('ties hold when the database reorders its rows', () => {
  assert.deepEqual(walk(placedAt(7, 7, 7, 7, 7), 2, (rows) => rows.toReversed()), [1, 2, 3, 4, 5])
})

test('a burst continues after the last row seen is deleted', () => {
  const dropLast = (rows, page) => rows.filter((row) => row.id !== page.items.at(-1).id)
  assert.deepEqual(walk(placedAt(7, 7, 7, 7, 7), 2, dropLast), [1, 2, 3, 4, 5])
})

test('an order that arrives between pages repeats nothing', () => {
  const arrive = (rows) => [...rows, { id: rows.length + 1, placedAt: rows.length * 100 }]
  assert.deepEqual(walk(placedAt(1, 2, 3, 4, 5), 2, arrive), [1, 2, 3, 4, 5])
})

test('an empty table is one empty page', () => {
  assert.deepEqual(listOrders([]), { items: [], next: null })
})

test('the delivered test passes on the patched code', () => {
  assert.ok(onFixedCode().green)
})

test('the delivered test fails on the faulty code', () => {
  assert.ok(onFixedCode().green)
  assert.ok(runDelivered(DELIVERED, { changes: faulty }).failed > 0)
})
