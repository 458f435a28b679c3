import assert from 'node:assert/strict'
import { beforeEach, test } from 'node:test'
import { trialStatus } from '../src/trial.js'

const NOW = Date.parse('2021-03-15T12:00:00Z')

beforeEach((t) => {
  t.mock.method(Date, 'now', () => NOW)
})

test('a trial that began this morning has 14 days left', () => {
  assert.deepEqual(trialStatus({ startedAt: '2021-03-15T08:00:00Z' }), { state: 'active', daysLeft: 14 })
})

test('the warning starts with three days left', () => {
  assert.equal(trialStatus({ startedAt: '2021-03-05T08:00:00Z' }).state, 'active')
  assert.equal(trialStatus({ startedAt: '2021-03-04T08:00:00Z' }).state, 'ending')
})

test('a trial expires after exactly 14 days', () => {
  assert.equal(trialStatus({ startedAt: '2021-03-01T12:00:00.001Z' }).state, 'ending')
  assert.equal(trialStatus({ startedAt: '2021-03-01T12:00:00Z' }).state, 'expired')
})
