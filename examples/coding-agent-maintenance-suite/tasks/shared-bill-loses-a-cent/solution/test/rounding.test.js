import assert from 'node:assert/strict'
import { test } from 'node:test'
import { splitCents } from '../src/split.js'

test('100.00 between three people adds up to 100.00', () => {
  assert.deepEqual(splitCents(10000, [1, 1, 1]), [3334, 3333, 3333])
})
