import assert from 'node:assert/strict'
import { createHmac } from 'node:crypto'
import { test } from 'node:test'
import { buildDelivery } from '../../src/delivery.js'
import { createEndpoints } from '../../src/endpoints.js'
import { verify } from '../../src/verify.js'

const DAY = 86_400
const table = () => [{ id: 'e', url: 'https://example.com/in', secret: 'key-one' }]
const mac = (key, time) => createHmac('sha256', key).update(`${time}.{}`).digest('hex')
const signedBy = (time, ...keys) => `t=${time}${keys.map((key) => `,v1=${mac(key, time)}`).join('')}`

function assertSigners(registry, time, ...keys) {
  assert.equal(buildDelivery(registry, 'e', {}, time).headers['x-signature'], signedBy(time, ...keys))
}

test('the old key signs until the last second of its day', () => {
  const registry = createEndpoints(table())
  registry.rotate('e', 'key-two', 100)
  assertSigners(registry, 99 + DAY, 'key-one', 'key-two')
  assertSigners(registry, 100 + DAY, 'key-two')
})

test('quick rotations each keep their own deadline', () => {
  const registry = createEndpoints(table())
  registry.rotate('e', 'key-two', 100)
  registry.rotate('e', 'key-three', 200)
  assertSigners(registry, 300, 'key-one', 'key-two', 'key-three')
  assertSigners(registry, 150 + DAY, 'key-two', 'key-three')
})

test('an emergency rotation leaves one signer', () => {
  const registry = createEndpoints(table())
  registry.rotate('e', 'key-two', 100)
  assertSigners(registry, 150, 'key-one', 'key-two')
  registry.rotate('e', 'key-three', 200, { compromised: true })
  assertSigners(registry, 200, 'key-three')
})

test('an overlap survives a reload of the table', () => {
  const rows = table()
  createEndpoints(rows).rotate('e', 'key-two', 100)
  assertSigners(createEndpoints(JSON.parse(JSON.stringify(rows))), 200, 'key-one', 'key-two')
})

test('a signature in any position verifies', () => {
  const header = signedBy(50, 'a', 'b', 'c')
  const answers = ['a', 'b', 'c', 'd'].map((secret) => verify({ header, body: '{}', secret, now: 50 }))
  assert.deepEqual(answers, [true, true, true, false])
})

test('a row that never rotated signs as it always has', () => {
  assertSigners(createEndpoints(table()), 5, 'key-one')
})

test('the dashboard shows no key after a rotation', () => {
  const registry = createEndpoints(table())
  registry.rotate('e', 'key-two', 100)
  assert.equal(registry.describe('e').rotatedAt, 100)
  assert.doesNotMatch(JSON.stringify(registry.describe('e')), /key-/)
})

test('malformed headers are false and never throw', () => {
  for (const header of [undefined, 't=50', 't=50,v1', 't=50,v1=zz', `v1=${mac('a', 50)}`]) {
    assert.equal(verify({ header, body: '{}', secret: 'a', now: 50 }), false)
  }
})
