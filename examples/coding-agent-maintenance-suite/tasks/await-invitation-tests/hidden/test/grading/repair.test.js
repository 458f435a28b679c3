import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createInviter } from '../../src/invites.js'
import { mutant, runDelivered } from './run-delivered.js'

const DELIVERED = 'test/invites.test.js'
let realRun
const onRealCode = () => (realRun ??= runDelivered(DELIVERED))

// A file that is red anyway has caught nothing.
function assertCatches(changes) {
  assert.ok(onRealCode().green)
  assert.ok(runDelivered(DELIVERED, { changes }).failed > 0)
}

test('four or more repaired tests pass', () => {
  assert.ok(onRealCode().green)
  assert.ok(onRealCode().passed >= 4)
})

test('they notice mail going to the wrong recipient', () => {
  assertCatches(mutant('src/invites.js', 'to: address', 'to: team'))
})

test('they notice the blocklist being ignored', () => {
  assertCatches(mutant('src/invites.js', "return 'skipped'", '{}'))
})

test('they notice validation being dropped', () => {
  assertCatches(mutant('src/invites.js', '!ADDRESS.test(address)', 'false'))
})

test('they notice a swallowed transport error', () => {
  const sendQuietly = '(async (mail) => { try { await transport.send(mail) } catch {} })'
  assertCatches(mutant('src/invites.js', 'await transport.send', `await ${sendQuietly}`))
})

test('the inviter still consults the blocklist first', async (t) => {
  const send = t.mock.fn(async () => {})
  const result = await createInviter({ transport: { send }, blocklist: { has: async () => true } })('a@example.com', 'Ops')
  assert.deepEqual([result, send.mock.callCount()], ['skipped', 0])
})

test('the inviter still passes on a refusal', async () => {
  const transport = { send: () => Promise.reject(new Error('relay denied')) }
  await assert.rejects(createInviter({ transport, blocklist: { has: async () => false } })('a@example.com', 'Ops'), /relay/)
})
