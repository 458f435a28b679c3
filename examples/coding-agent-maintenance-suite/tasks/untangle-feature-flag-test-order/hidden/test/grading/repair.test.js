import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as flags from '../../src/flags.js'
import { mutant, runDelivered } from './run-delivered.js'

const DELIVERED = 'test/flags.test.js'
let realRun
const onRealCode = () => (realRun ??= runDelivered(DELIVERED))

// A file that is red anyway has caught nothing.
function assertCatches(changes) {
  assert.ok(onRealCode().green)
  assert.ok(runDelivered(DELIVERED, { changes }).failed > 0)
}

test('the cases pass together', () => {
  assert.ok(onRealCode().green)
  assert.ok(onRealCode().passed >= 3)
})

test('an ignored opt-out is detected', () => {
  assertCatches(mutant('src/flags.js', '?? defaults', '|| defaults'))
})

test('a silent redefinition is detected', () => {
  assertCatches(mutant('src/flags.js', 'if (defaults.has(name))', 'if (false)'))
})

test('each case passes in a process of its own', () => {
  assert.ok(onRealCode().green)
  for (const name of ['is defined only once', 'can opt out', 'starts at its default']) {
    assert.ok(runDelivered(DELIVERED, { flags: [`--test-name-pattern=${name}`] }).green, name)
  }
})

test('reading an override does not use it up', () => {
  flags.define('exports', false)
  flags.override('exports', 'a', true)
  assert.deepEqual(['a', 'a', 'b'].map((account) => flags.isEnabled('exports', account)), [true, true, false])
})

test('the registry rejects typos and duplicates', () => {
  flags.define('search', true)
  assert.throws(() => flags.isEnabled('serach', 'a'), /Unknown flag/)
  assert.throws(() => flags.define('search', true), /already defined/)
})
