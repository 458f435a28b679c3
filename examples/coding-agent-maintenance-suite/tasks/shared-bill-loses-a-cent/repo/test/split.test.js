import assert from 'node:assert/strict'
import { test } from 'node:test'
import { balances } from '../src/balances.js'
import { splitCents } from '../src/split.js'

test('splits in proportion to the weights', () => {
  assert.deepEqual(splitCents(900, [2, 1]), [600, 300])
})

test('the payer is owed what the others used', () => {
  const shares = [
    { member: 'm1', weight: 1 },
    { member: 'm2', weight: 1 },
  ]
  assert.deepEqual(balances([{ paidBy: 'm1', cents: 500, shares }]), { m1: 250, m2: -250 })
})
