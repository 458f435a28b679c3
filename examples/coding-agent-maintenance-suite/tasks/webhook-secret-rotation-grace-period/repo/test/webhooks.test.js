import assert from 'node:assert/strict'
import { test } from 'node:test'
import { buildDelivery } from '../src/delivery.js'
import { createEndpoints } from '../src/endpoints.js'
import { verify } from '../src/verify.js'

const endpoints = createEndpoints([{ id: 'ep1', url: 'https://example.com/hook', secret: 'alpha' }])
const { body, headers } = buildDelivery(endpoints, 'ep1', { type: 'invoice.paid' }, 1000)
const received = { header: headers['x-signature'], body, secret: 'alpha', now: 1010 }

test('a customer can verify a delivery', () => {
  assert.equal(verify(received), true)
})

test('an altered or replayed delivery is rejected', () => {
  assert.equal(verify({ ...received, body: '{}' }), false)
  assert.equal(verify({ ...received, now: 2000 }), false)
})
