import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createUploader } from '../../src/upload.js'
import { mutant, runDelivered } from './run-delivered.js'

const DELIVERED = 'test/upload.test.js'
let realRun
const onRealCode = () => (realRun ??= runDelivered(DELIVERED))

// A file that is red anyway has caught nothing.
function assertCatches(changes) {
  assert.ok(onRealCode().green)
  assert.ok(runDelivered(DELIVERED, { changes }).failed > 0)
}

test('the rewritten file is green on correct code', () => {
  assert.ok(onRealCode().green)
  assert.ok(onRealCode().passed >= 4)
})

test('a mislabelled JPEG turns it red', () => {
  assertCatches(mutant('src/detect.js', 'image/jpeg', 'image/png'))
})

test('accepting any file turns it red', () => {
  assertCatches(mutant('src/detect.js', '?? null', '?? FORMATS[0]'))
})

test('a key that ignores the image turns it red', () => {
  assertCatches(mutant('src/keys.js', 'update(bytes)', 'update(String(userId))'))
})

test('a size limit one byte short turns it red', () => {
  assertCatches(mutant('src/upload.js', 'length > MAX', 'length >= MAX'))
})

test('a repeated write turns it red', () => {
  assertCatches(mutant('src/upload.js', '!(await bucket.has(key))', 'true'))
})

async function writesFor(alreadyStored) {
  const types = []
  const bucket = { has: async () => alreadyStored, put: async (_key, _bytes, meta) => types.push(meta.contentType) }
  await createUploader({ bucket })('u9', Buffer.of(0xff, 0xd8, 0xff, 0xe0))
  return types
}

test('production writes a new image through the current client', async () => {
  assert.deepEqual(await writesFor(false), ['image/jpeg'])
})

test('production skips an image that the current client holds', async () => {
  assert.deepEqual(await writesFor(true), [])
})
