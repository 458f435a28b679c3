import assert from 'node:assert/strict'
import { test } from 'node:test'
import { trialStatus } from '../../src/trial.js'
import { mutant, runDelivered } from './run-delivered.js'

const DELIVERED = 'test/trial.test.js'
let realRun
const onRealCode = () => (realRun ??= runDelivered(DELIVERED))

// A file that is red anyway has caught nothing.
function assertCatches(changes) {
  assert.ok(onRealCode().green)
  assert.ok(runDelivered(DELIVERED, { changes }).failed > 0)
}

test('the reworked cases pass today', () => {
  assert.ok(onRealCode().green)
  assert.ok(onRealCode().passed >= 3)
})

test('rounding the days down is caught', () => {
  assertCatches(mutant('src/trial.js', 'Math.ceil', 'Math.floor'))
})

test('a warning that comes a day late is caught', () => {
  assertCatches(mutant('src/trial.js', 'WARNING_DAYS = 3', 'WARNING_DAYS = 2'))
})

test('an extra millisecond of access is caught', () => {
  assertCatches(mutant('src/trial.js', 'left <= 0', 'left < 0'))
})

test('a lost millisecond of access is caught', () => {
  assertCatches(mutant('src/trial.js', 'left <= 0', 'left <= 1'))
})

test('the reworked cases pass decades from now', () => {
  const preload = new URL('far-future.js', import.meta.url)
  assert.ok(runDelivered(DELIVERED, { flags: [`--import=${preload}`] }).green)
})

function statusOn(t, day) {
  t.mock.method(Date, 'now', () => Date.UTC(2030, 0, day))
  return trialStatus({ startedAt: '2030-01-01T00:00:00Z' })
}

test('customers are counted down by the current time', (t) => {
  assert.deepEqual(statusOn(t, 13), { state: 'ending', daysLeft: 2 })
})

test('customers lose access on the fifteenth day', (t) => {
  assert.deepEqual(statusOn(t, 15), { state: 'expired', daysLeft: 0 })
})
