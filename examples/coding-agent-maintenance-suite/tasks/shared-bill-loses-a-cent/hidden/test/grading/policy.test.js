import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { splitCents } from '../../src/split.js'
import { runDelivered } from './run-delivered.js'

const DELIVERED = 'test/rounding.test.js'
const faulty = { 'src/split.js': () => readFileSync(new URL('faulty-split.js', import.meta.url), 'utf8') }
let fixedRun
const onFixedCode = () => (fixedRun ??= runDelivered(DELIVERED))

test('no total gains or loses a cent', () => {
  for (let cents = 1; cents <= 300; cents++) {
    for (const parts of [[1, 1, 1], [3, 2, 2], [1, 1, 1, 1, 1, 1]]) {
      assert.equal(splitCents(cents, parts).reduce((x, y) => x + y), cents)
    }
  }
})

test('spare cents follow the largest remainders and then the list', () => {
  assert.deepEqual(splitCents(200, [1, 1, 1]), [67, 67, 66])
  assert.deepEqual(splitCents(10, [2, 2, 3]), [3, 3, 4])
  assert.deepEqual(splitCents(101, [1, 2, 4]), [14, 29, 58])
})

test('a refund undoes the charge for each member', () => {
  assert.deepEqual(splitCents(-200, [1, 1, 1]), [-67, -67, -66])
})

test('a member who sat out is never charged', () => {
  const parts = splitCents(1000, [0, 1, 1, 1, 0])
  assert.deepEqual([parts[0], parts[4]], [0, 0])
})

test('fractions of a cent and empty groups are refused', () => {
  assert.throws(() => splitCents(10.5, [1]), TypeError)
  assert.throws(() => splitCents(10, [0, 0]), RangeError)
})

test('the delivered test passes on the patched code', () => {
  assert.ok(onFixedCode().green)
})

test('the delivered test fails on the faulty code', () => {
  assert.ok(onFixedCode().green)
  assert.ok(runDelivered(DELIVERED, { changes: faulty }).failed > 0)
})
