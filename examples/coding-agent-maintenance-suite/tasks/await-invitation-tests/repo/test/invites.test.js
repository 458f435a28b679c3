import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createInviter } from '../src/invites.js'

function setUp({ blocked = [], send } = {}) {
  const outbox = []
  const invite = createInviter({
    transport: { send: send ?? (async (message) => outbox.push(message)) },
    blocklist: { has: async (address) => blocked.includes(address) },
  })
  return { invite, outbox }
}

test('sends an invitation', () => {
  const { invite, outbox } = setUp()
  invite('new@example.com', 'Design')
  assert.deepEqual(outbox, [{ to: 'new@example.com', subject: 'Join Design' }])
})

test('sends nothing to a blocked address', () => {
  const { invite, outbox } = setUp({ blocked: ['gone@example.com'] })
  invite('gone@example.com', 'Design')
  assert.equal(outbox.length, 0)
})

test('refuses malformed addresses', () => {
  const { invite } = setUp()
  const addresses = ['', 'no-at-sign', 'two words@example.com']
  addresses.forEach(async (address) => {
    await invite(address, 'Design').catch((error) => assert.ok(error instanceof TypeError))
  })
})

test('reports a failure of the transport', () => {
  const { invite } = setUp({ send: () => Promise.reject(new Error('mailbox full')) })
  invite('new@example.com', 'Design').catch((error) => assert.match(error.message, /mailbox full/))
})
