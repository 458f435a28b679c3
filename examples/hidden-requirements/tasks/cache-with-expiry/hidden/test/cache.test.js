import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createCache } from '../cache.js'

function setUp(options) {
  const clock = { time: 5000 }
  return { clock, cache: createCache({ ttlMs: 1000, now: () => clock.time, ...options }) }
}
const read = (cache, ...keys) => keys.map((key) => cache.get(key))

// basics

test('a stored value comes back, even a falsy one', () => {
  const { cache } = setUp()
  for (const value of [{ id: 7 }, 0, '', false, null]) {
    cache.set('a', value)
    assert.equal(cache.get('a'), value)
  }
  assert.equal(cache.size(), 1)
})

test('deleting reports whether the key was there', () => {
  const { cache } = setUp()
  cache.set('a', 1)
  assert.deepEqual([cache.delete('a'), cache.delete('a'), cache.get('a')], [true, false, undefined])
})

test('keys may be named like object properties', () => {
  const { cache } = setUp()
  cache.set('__proto__', 1)
  assert.deepEqual(read(cache, '__proto__', 'constructor'), [1, undefined])
})

test('an old entry misses', () => {
  const { cache, clock } = setUp()
  cache.set('a', 1)
  clock.time += 900
  assert.equal(cache.get('a'), 1)
  clock.time += 200
  assert.equal(cache.get('a'), undefined)
})

test('writing again restarts the lifetime', () => {
  const { cache, clock } = setUp()
  cache.set('a', 1)
  clock.time += 800
  cache.set('a', 2)
  clock.time += 800
  assert.equal(cache.get('a'), 2)
})

// deadlines

test('a read at the deadline misses', () => {
  const { cache, clock } = setUp()
  cache.set('a', 1)
  clock.time += 999
  assert.equal(cache.get('a'), 1)
  clock.time += 1
  assert.equal(cache.get('a'), undefined)
})

test('unread expired entries are not counted', () => {
  const { cache, clock } = setUp()
  cache.set('a', 1)
  cache.set('b', 2)
  clock.time += 600
  cache.set('c', 3)
  clock.time += 600
  assert.equal(cache.size(), 1)
})

test('deleting an expired entry reports nothing there', () => {
  const { cache, clock } = setUp()
  cache.set('a', 1)
  clock.time += 4000
  assert.equal(cache.delete('a'), false)
})

// own-lifetimes

test('an entry may outlive the default', () => {
  const { cache, clock } = setUp()
  cache.set('a', 1, { ttlMs: 3000 })
  cache.set('b', 2)
  clock.time += 2999
  assert.deepEqual(read(cache, 'a', 'b'), [1, undefined])
})

test('an entry may expire before the default', () => {
  const { cache, clock } = setUp()
  cache.set('a', 1)
  cache.set('b', 2, { ttlMs: 250 })
  clock.time += 250
  assert.equal(cache.size(), 1)
  assert.deepEqual(read(cache, 'a', 'b'), [1, undefined])
})

test('a plain write returns to the default lifetime', () => {
  const { cache, clock } = setUp()
  cache.set('a', 1, { ttlMs: 9000 })
  clock.time += 2000
  assert.equal(cache.get('a'), 1)
  cache.set('a', 2)
  clock.time += 2000
  assert.equal(cache.get('a'), undefined)
})

test('a lifetime of zero leaves nothing to read', () => {
  const { cache } = setUp()
  cache.set('a', 1)
  cache.set('a', 2, { ttlMs: 0 })
  assert.deepEqual([cache.size(), cache.get('a')], [0, undefined])
})

// capacity

test('a full cache drops the least recently used entry', () => {
  const { cache } = setUp({ maxEntries: 2 })
  cache.set('a', 1)
  cache.set('b', 2)
  cache.get('a')
  cache.set('c', 3)
  assert.deepEqual(read(cache, 'a', 'b', 'c'), [1, undefined, 3])
})

test('overwriting counts as use and evicts nothing', () => {
  const { cache } = setUp({ maxEntries: 3 })
  for (const key of ['a', 'b', 'c', 'b']) cache.set(key, key)
  assert.equal(cache.size(), 3)
  for (const key of ['d', 'e']) cache.set(key, key)
  assert.deepEqual(read(cache, 'a', 'b', 'c'), [undefined, 'b', undefined])
})

test('expired entries make room before live ones do', () => {
  const { cache, clock } = setUp({ maxEntries: 2 })
  cache.set('a', 1)
  cache.set('b', 2, { ttlMs: 100 })
  clock.time += 101
  cache.set('c', 3)
  assert.deepEqual(read(cache, 'a', 'b', 'c'), [1, undefined, 3])
  cache.set('d', 4)
  assert.equal(cache.size(), 2)
})
