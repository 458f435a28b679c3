import assert from 'node:assert/strict'
import { beforeEach, test } from 'node:test'
import { define, isEnabled, override, reset } from '../src/flags.js'

beforeEach(() => {
  reset()
  define('new-editor', true)
})

test('a flag is defined only once', () => {
  assert.throws(() => define('new-editor', false), /already defined/)
})

test('one account can opt out', () => {
  override('new-editor', 'acct-1', false)
  assert.equal(isEnabled('new-editor', 'acct-1'), false)
  assert.equal(isEnabled('new-editor', 'acct-2'), true)
})

test('a flag starts at its default', () => {
  assert.equal(isEnabled('new-editor', 'acct-1'), true)
})
