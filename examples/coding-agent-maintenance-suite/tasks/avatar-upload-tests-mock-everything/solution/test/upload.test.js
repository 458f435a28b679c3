import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createUploader, MAX_BYTES } from '../src/upload.js'

const png = (content) => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.from(content)])
const jpeg = (content) => Buffer.concat([Buffer.from('ffd8ff', 'hex'), Buffer.from(content)])

// Only the bucket is faked: it is the one part that leaves the process.
function setUp() {
  const writes = []
  const bucket = {
    has: async (key) => writes.some((write) => write.key === key),
    put: async (key, bytes, { contentType }) => void writes.push({ key, bytes, contentType }),
  }
  return { writes, upload: createUploader({ bucket }) }
}

for (const [label, bytes, extension, contentType] of [
  ['PNG', png('a'), 'png', 'image/png'],
  ['JPEG', jpeg('a'), 'jpg', 'image/jpeg'],
]) {
  test(`stores a ${label}`, async () => {
    const { writes, upload } = setUp()
    const key = await upload('u1', bytes)
    assert.match(key, new RegExp(`^avatars/u1/[0-9a-f]{16}\\.${extension}$`))
    assert.deepEqual(writes, [{ key, bytes, contentType }])
  })
}

test('refuses other files', async () => {
  const { writes, upload } = setUp()
  await assert.rejects(upload('u1', Buffer.from('<svg/>')), TypeError)
  assert.deepEqual(writes, [])
})

test('accepts an image at the size limit, and none above it', async () => {
  const { upload } = setUp()
  await upload('u1', png('x'.repeat(MAX_BYTES - 8)))
  await assert.rejects(upload('u1', png('x'.repeat(MAX_BYTES - 7))), RangeError)
})

test('does not store the same image twice', async () => {
  const { writes, upload } = setUp()
  assert.equal(await upload('u1', png('a')), await upload('u1', png('a')))
  assert.equal(writes.length, 1)
})

test('another image or another user gets another key', async () => {
  const { upload } = setUp()
  const keys = [await upload('u1', png('a')), await upload('u1', png('b')), await upload('u2', png('a'))]
  assert.equal(new Set(keys).size, 3)
})
