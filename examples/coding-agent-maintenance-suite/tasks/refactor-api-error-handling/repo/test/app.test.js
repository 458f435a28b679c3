import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createApp } from '../src/app.js'

const handle = createApp({
  apiKey: 'test-key',
  fetch: async () => ({ ok: true, status: 200, json: async () => ({ text: ' Done. ' }) }),
  logger: { error: assert.fail },
})

test('both routes return trimmed text', async () => {
  const body = { text: 'A long story', language: 'French' }
  assert.deepEqual((await handle({ path: '/summarize', body })).body, { summary: 'Done.' })
  assert.deepEqual((await handle({ path: '/translate', body })).body, { translation: 'Done.' })
})

test('a missing field is a 400', async () => {
  const { status, body } = await handle({ path: '/translate', body: { text: 'Hello' } })
  assert.equal(status, 400)
  assert.deepEqual(body.error, { code: 'invalid_request', message: 'language is required' })
})

test('an unknown path is a 404', async () => {
  assert.equal((await handle({ path: '/rhyme' })).status, 404)
})
