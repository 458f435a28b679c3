import assert from 'node:assert/strict'
import { test } from 'node:test'
import { trialStatus } from '../src/trial.js'

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString()

test('a trial that began this morning has 14 days left', () => {
  assert.deepEqual(trialStatus({ startedAt: daysAgo(0.25) }), { state: 'active', daysLeft: 14 })
})

test('the warning starts with three days left', () => {
  assert.equal(trialStatus({ startedAt: daysAgo(10.25) }).state, 'active')
  assert.equal(trialStatus({ startedAt: daysAgo(11.25) }).state, 'ending')
})

test('a trial expires after exactly 14 days', () => {
  assert.equal(trialStatus({ startedAt: daysAgo(14.25) }).state, 'expired')
})
