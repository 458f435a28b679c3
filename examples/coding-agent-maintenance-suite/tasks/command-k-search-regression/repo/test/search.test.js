import assert from 'node:assert/strict'
import { test } from 'node:test'
import { pages } from '../src/pages.js'
import { buildIndex, search } from '../src/search.js'
import { matches } from '../src/shortcuts.js'

const slugs = (query) => search(buildIndex(pages), query).map((page) => page.slug)
const key = (fields) => ({ ctrlKey: false, metaKey: false, altKey: false, shiftKey: false, ...fields })

test('title matches come first', () => {
  assert.deepEqual(slugs('webhook'), ['webhook-events', 'webhook-signing', 'retries'])
})

test('every word must match', () => {
  assert.deepEqual(slugs('api quotas'), ['rate-limits'])
})

test('mod+k needs its modifier', () => {
  assert.equal(matches('mod+k', key({ key: 'k', ctrlKey: true })), true)
  assert.equal(matches('mod+k', key({ key: 'k' })), false)
})
