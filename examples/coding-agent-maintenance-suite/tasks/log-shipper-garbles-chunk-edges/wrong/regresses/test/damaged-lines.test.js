import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createLineReader } from '../src/lines.js'

function readCutAt(text, offset) {
  const bytes = Buffer.from(text)
  const found = []
  const reader = createLineReader((line) => found.push(line))
  for (const piece of [bytes.subarray(0, offset), bytes.subarray(offset)]) reader.push(piece)
  reader.end()
  return found
}

test('a chunk may end inside a character', () => {
  assert.deepEqual(readCutAt('Zürich\n', 2), ['Zürich'])
})

test('a chunk may end between CR and LF', () => {
  assert.deepEqual(readCutAt('disk ERROR\r\n', 11), ['disk ERROR'])
})
