import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createNotebook } from '../src/notebook.js'

test('finds a note by its body', () => {
  const notebook = createNotebook()
  const note = notebook.add({ title: 'Standup', body: 'Ship the Importer' })
  assert.deepEqual(notebook.search('importer'), [note])
})

test('refuses a duplicate title and an oversized note', () => {
  const notebook = createNotebook({ quotaBytes: 4 })
  notebook.add({ title: 'Plan' })
  assert.throws(() => notebook.add({ title: 'Plan' }), /is taken/)
  assert.throws(() => notebook.add({ title: 'Essay', body: 'Too long' }), /is full/)
})
