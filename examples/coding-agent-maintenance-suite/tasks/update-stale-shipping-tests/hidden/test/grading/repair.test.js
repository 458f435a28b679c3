import assert from 'node:assert/strict'
import { test } from 'node:test'
import { quote } from '../../src/shipping.js'
import { mutant, runDelivered } from './run-delivered.js'

const DELIVERED = 'test/shipping.test.js'
let realRun
const onRealCode = () => (realRun ??= runDelivered(DELIVERED))

// A file that is red anyway has caught nothing.
function assertCatches(changes) {
  assert.ok(onRealCode().green)
  assert.ok(runDelivered(DELIVERED, { changes }).failed > 0)
}

test('four or more repaired tests pass', () => {
  assert.ok(onRealCode().green)
  assert.ok(onRealCode().passed >= 4)
})

test('they notice free shipping starting a cent late', () => {
  assertCatches(mutant('src/shipping.js', '= 6000', '= 6001'))
})

test('they notice free shipping starting a cent early', () => {
  assertCatches(mutant('src/shipping.js', '= 6000', '= 5999'))
})

test('they notice express becoming free', () => {
  assertCatches(mutant('src/shipping.js', "service === 'standard' && ", ''))
})

test('they notice the surcharge starting a gram early', () => {
  assertCatches(mutant('src/shipping.js', 'grams > HEAVY', 'grams >= HEAVY'))
})

test('the released prices are unchanged', () => {
  const price = (subtotalCents, grams) => quote({ subtotalCents, grams }).cents
  assert.deepEqual([price(5999, 1), price(6000, 20_000), price(6000, 20_001)], [495, 0, 800])
})

test('a quote still names its service', () => {
  assert.deepEqual(quote({ subtotalCents: 9000, grams: 1, service: 'express' }), { service: 'express', cents: 1295 })
})
