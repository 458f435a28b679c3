import assert from 'node:assert/strict'
import { test } from 'node:test'
import { loadConfig } from '../src/config.js'
import { planProbe } from '../src/probe.js'

test('by default a probe has three tries of ten seconds', () => {
  assert.deepEqual(planProbe('/health', loadConfig()), { url: '/health', tries: 3, deadlineMs: 10_000 })
})

test('a flag beats the environment', () => {
  assert.equal(loadConfig({ env: { PINGER_RETRIES: '5' }, argv: ['--retries', '0'] }).retries, 0)
})
