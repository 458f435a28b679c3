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

test('sends an invitation', async () => {
  const { invite, outbox } = setUp()
  assert.equal(await invite('new@example.com', 'Design'), 'sent')
  assert.deepEqual(outbox, [{ to: 'new@example.com', subject: 'Join Design' }])
})

test('sends nothing to a blocked address', async () => {
  const { invite, outbox } = setUp({ blocked: ['gone@example.com'] })
  assert.equal(await invite('gone@example.com', 'Design'), 'skipped')
  assert.equal(outbox.length, 0)
})

test('refuses malformed addresses', async () => {
  const { invite } = setUp()
  const addresses = ['', 'no-at-sign', 'two words@example.com']
  for (const address of addresses) await assert.rejects(invite(address, 'Design'), TypeError)
})

test('reports a failure of the transport', async () => {
  const { invite } = setUp({ send: () => Promise.reject(new Error('mailbox full')) })
  await assert.rejects(invite('new@example.com', 'Design'), /mailbox full/)
})
