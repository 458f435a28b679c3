import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ship } from '../src/ship.js'

async function shipped(...chunks) {
  const records = []
  await ship(chunks.map((chunk) => Buffer.from(chunk)), (record) => records.push(record))
  return records
}

test('ships a Windows line with accents', async () => {
  assert.deepEqual(await shipped('Zürich is down|ERROR\r\n'), [{ message: 'Zürich is down', level: 'ERROR' }])
})

test('joins a line that comes in two reads', async () => {
  assert.deepEqual(await shipped('cache wa', 'rm|INFO'), [{ message: 'cache warm', level: 'INFO' }])
})
