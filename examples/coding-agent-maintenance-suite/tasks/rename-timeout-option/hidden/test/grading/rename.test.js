import assert from 'node:assert/strict'
import { test } from 'node:test'
import { loadConfig } from '../../src/config.js'
import { helpText } from '../../src/options.js'
import { planProbe } from '../../src/probe.js'

const load = (sources) => loadConfig({ warn() {}, ...sources })
const deadline = (sources) => planProbe('/', load(sources)).deadlineMs

test('each new spelling reaches the probe', () => {
  assert.equal(deadline({ file: { timeoutMs: 250 } }), 250)
  assert.equal(deadline({ env: { PINGER_TIMEOUT_MS: '750' } }), 750)
  assert.equal(deadline({ argv: ['--timeout-ms', '0'] }), null)
})

test('the result carries the new key alone', () => {
  assert.deepEqual(load({ file: { timeout: 3 } }), { timeoutMs: 3000, retries: 2 })
})

test('mixed spellings keep the rank of their sources', () => {
  assert.equal(load({ file: { timeoutMs: 250 }, argv: ['--timeout', '4'] }).timeoutMs, 4000)
  assert.equal(load({ file: { timeout: 4 }, env: { PINGER_TIMEOUT_MS: '250' } }).timeoutMs, 250)
  assert.equal(load({ argv: ['--timeout-ms', '250', '--timeout', '4'] }).timeoutMs, 250)
})

test('old spellings earn a single warning', () => {
  const warnings = []
  const warn = (message) => warnings.push(message)
  load({ file: { timeoutMs: 1 }, warn })
  assert.equal(warnings.length, 0)
  load({ file: { timeout: 1 }, env: { PINGER_TIMEOUT: '2' }, warn })
  assert.equal(warnings.length, 1)
  assert.match(warnings[0], /timeoutMs/)
})

test('the usage text has dropped the old flag', () => {
  assert.match(helpText(), /--timeout-ms/)
  assert.doesNotMatch(helpText(), /--timeout(?!-ms)/)
})

test('existing setups wait as long as they did', () => {
  assert.equal(deadline({ file: { timeout: 1.5 } }), 1500)
  assert.equal(deadline({ env: { PINGER_TIMEOUT: '30' } }), 30_000)
  assert.equal(deadline({ argv: ['--timeout', '0'] }), null)
})

test('a bad value under the old name is refused', () => {
  assert.throws(() => load({ env: { PINGER_TIMEOUT: 'soon' } }), RangeError)
})
