import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createUploader } from '../src/upload.js'

function setUp(t, { type = 'png', stored = false } = {}) {
  const bucket = { exists: t.mock.fn(async () => stored), put: t.mock.fn(async () => {}) }
  const upload = createUploader({ bucket, detect: t.mock.fn(() => type), keyFor: t.mock.fn(() => 'some-key') })
  return { bucket, upload }
}

test('stores a PNG', async (t) => {
  const { bucket, upload } = setUp(t)
  assert.equal(await upload('u1', Buffer.from('image')), 'some-key')
  assert.equal(bucket.put.mock.callCount(), 1)
})

test('stores a JPEG', async (t) => {
  const { bucket, upload } = setUp(t, { type: 'jpeg' })
  await upload('u1', Buffer.from('image'))
  assert.equal(bucket.put.mock.callCount(), 1)
})

test('refuses other files', async (t) => {
  const { upload } = setUp(t, { type: null })
  await assert.rejects(upload('u1', Buffer.from('image')), TypeError)
})

test('does not store the same image twice', async (t) => {
  const { bucket, upload } = setUp(t, { stored: true })
  await upload('u1', Buffer.from('image'))
  assert.equal(bucket.put.mock.callCount(), 0)
})
