import assert from 'node:assert/strict'
import { createHmac } from 'node:crypto'
import { test } from 'node:test'
import { createVerifier } from '../verifier.js'

const SECRET = 'example-shared-secret'
const NOW = 1_900_000_000
const BODY = '{"parcel":"PX-2291","event":"out_for_delivery"}'

const sign = (time, body = BODY, secret = SECRET) => createHmac('sha256', secret).update(`${time}.${body}`).digest('hex')
const header = (time, body, secret) => `t=${time},sig=${sign(time, body, secret)}`
const verifier = (now = () => NOW) => createVerifier({ secret: SECRET, now })
const verdict = (text, body = BODY) => verifier()(text, body)

// signatures

test('correctly signed calls are accepted', () => {
  const verify = verifier()
  for (const body of [BODY, '', '{"depot":"Zürich"}']) assert.equal(verify(header(NOW, body), body), 'ok')
})

test('a changed body or time is refused', () => {
  assert.equal(verdict(header(NOW), `${BODY} `), 'forged')
  assert.equal(verdict(`t=${NOW - 1},sig=${sign(NOW)}`), 'forged')
})

test('another secret is refused', () => {
  assert.equal(verdict(header(NOW, BODY, 'some-other-secret')), 'forged')
})

test('a truncated signature is refused without throwing', () => {
  assert.equal(verdict(header(NOW).slice(0, -2)), 'forged')
})

// headers

test('a header without a usable time is malformed', () => {
  assert.equal(verdict(`sig=${sign(NOW)}`), 'malformed')
  assert.equal(verdict(header('yesterday')), 'malformed')
})

test('a header without a signature is malformed', () => {
  assert.equal(verdict(`t=${NOW},region=north`), 'malformed')
})

test('an absent header is malformed', () => {
  assert.deepEqual([verdict(undefined), verdict('')], ['malformed', 'malformed'])
})

test('any one of several signatures is enough', () => {
  const [right, old, older] = [SECRET, 'old', 'older'].map((secret) => `sig=${sign(NOW, BODY, secret)}`)
  assert.equal(verdict(`t=${NOW},${old},${right},${older}`), 'ok')
  assert.equal(verdict(`t=${NOW},${old},${older}`), 'forged')
})

test('unknown fields and their order are ignored', () => {
  assert.equal(verdict(`attempt=2,sig=${sign(NOW)},t=${NOW}`), 'ok')
})

// freshness

test('a call may be five minutes old and no more', () => {
  assert.deepEqual([verdict(header(NOW - 300)), verdict(header(NOW - 301))], ['ok', 'stale'])
})

test('a call may be five minutes early and no more', () => {
  assert.deepEqual([verdict(header(NOW + 300)), verdict(header(NOW + 301))], ['ok', 'stale'])
})

test('the second arrival of a call is a replay', () => {
  let time = NOW
  const verify = verifier(() => time)
  assert.equal(verify(header(NOW), BODY), 'ok')
  time += 200
  assert.equal(verify(header(time), BODY), 'ok')
  assert.equal(verify(header(NOW), BODY), 'replayed')
})

test('respelling the header does not hide a replay', () => {
  const verify = verifier()
  assert.equal(verify(header(NOW), BODY), 'ok')
  assert.equal(verify(`sig=00,sig=${sign(NOW)},t=${NOW}`, BODY), 'replayed')
})

test('a forgery does not use up the real call', () => {
  const verify = verifier()
  const verdicts = [header(NOW, BODY, 'a-guess'), header(NOW), header(NOW)].map((text) => verify(text, BODY))
  assert.deepEqual(verdicts, ['forged', 'ok', 'replayed'])
})
