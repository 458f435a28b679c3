import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createQueue } from '../src/queue.js'

async function exportWith(fetchPage) {
  const published = {}
  async function create(name) {
    let text = ''
    return { append: async (more) => (text += more), commit: async () => (published[name] = text), discard: async () => {} }
  }
  const queue = createQueue({ source: { fetchPage }, storage: { create } })
  const id = queue.add('users')
  await queue.idle()
  return { state: queue.state(id), published }
}

test('publishes every page', async () => {
  const result = await exportWith(async (_, { after }) => (after ? { rows: [2], next: null } : { rows: [1], next: 'p2' }))
  assert.deepEqual(result, { state: 'done', published: { 'users.jsonl': '1\n2\n' } })
})

test('a source that stays down fails the job', async () => {
  assert.deepEqual(await exportWith(() => Promise.reject(new Error('down'))), { state: 'failed', published: {} })
})
