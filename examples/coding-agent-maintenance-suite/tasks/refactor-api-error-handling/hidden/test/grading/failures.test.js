import assert from 'node:assert/strict'
import { test } from 'node:test'
import { inspect } from 'node:util'
import { createApp } from '../../src/app.js'
import { createProvider } from '../../src/provider.js'

const KEY = 'grading-key-5e2b'
const replies = (status, text, headers) => async () => new Response(text, { status, headers })
const badKey = replies(401, `Key ${KEY} is revoked. Rotate ${KEY} in the console.`)
const offline = (url) => Promise.reject(new TypeError(`could not reach ${url}`))
const show = (value) => inspect(value, { depth: null })

/** What each route answers and logs when the provider behaves like `fetch`. */
async function outcomes(fetch) {
  const results = []
  for (const path of ['/summarize', '/translate']) {
    const logs = []
    const app = createApp({ apiKey: KEY, fetch, logger: { error: (...args) => logs.push(show(args)) } })
    results.push({ path, logs, response: await app({ path, body: { text: 'Hi', language: 'Welsh' } }) })
  }
  return results
}

async function assertAnswers(fetch, status, code) {
  const results = await outcomes(fetch)
  for (const { response } of results) {
    assert.equal(response.status, status)
    assert.deepEqual(response.body, { error: { code, message: String(response.body.error.message) } })
    assert.doesNotMatch(show(response), /grading-key|example\.com|revoked|shard|\.js:\d/)
  }
  return results
}

test('throttling is passed on with its delay', async () => {
  const results = await assertAnswers(replies(429, 'shard 4 is busy', { 'retry-after': '12' }), 429, 'rate_limited')
  for (const { response } of results) assert.equal(String(response.headers['retry-after']), '12')
})

test('a missed deadline becomes a 504', async () => {
  await assertAnswers(() => Promise.reject(new DOMException('Too slow', 'TimeoutError')), 504, 'provider_timeout')
})

test('refusals and outages become a 502 that reveals nothing', async () => {
  for (const fetch of [badKey, offline, replies(503, 'shard 4 is down')]) {
    await assertAnswers(fetch, 502, 'provider_unavailable')
  }
})

test('a fault of our own becomes a plain 500', async () => {
  const logger = { error() {} }
  const body = Object.defineProperty({}, 'text', { get: () => assert.fail('shard 4 bug'), enumerable: true })
  const response = await createApp({ apiKey: KEY, fetch: offline, logger })({ path: '/summarize', body })
  assert.deepEqual([response.status, response.body.error.code], [500, 'internal'])
  assert.doesNotMatch(show(response), /shard/)
})

test('the provider client rejects with the typed error', async () => {
  const { ApiError } = await import('../../src/errors.js')
  const error = await createProvider({ apiKey: KEY, fetch: badKey }).complete('Hi').catch((thrown) => thrown)
  assert.ok(error instanceof ApiError)
  assert.deepEqual([error.status, error.code], [502, 'provider_unavailable'])
})

test('no log line holds the key', async () => {
  for (const { logs } of [...(await outcomes(badKey)), ...(await outcomes(offline))]) {
    assert.equal(logs.length, 1)
    assert.ok(!logs[0].includes(KEY))
  }
})

test('an error status is logged once with its route and text', async () => {
  for (const { path, logs } of await outcomes(replies(503, 'shard 4 is down'))) {
    assert.equal(logs.length, 1)
    for (const part of [path, '503', 'shard 4 is down']) assert.ok(logs[0].includes(part), part)
  }
})

test('a network failure is logged with its cause', async () => {
  for (const { logs } of await outcomes(offline)) assert.match(logs.join(), /could not reach/)
})
