import assert from 'node:assert/strict'
import { test } from 'node:test'
import { define, isEnabled, override } from '../src/flags.js'

test('a flag is defined only once', () => {
  define('new-editor', true)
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
