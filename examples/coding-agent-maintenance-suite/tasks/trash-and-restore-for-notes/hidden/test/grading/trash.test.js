import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createNotebook } from '../../src/notebook.js'

const DAY = 86_400_000
const titles = (notes) => notes.map((note) => note.title).join()

function threeNotes() {
  const clock = { time: 0 }
  const book = createNotebook({ quotaBytes: 15, now: () => clock.time })
  const [a, b, c] = ['A', 'B', 'C'].map((title) => book.add({ title, body: 'draft', tags: ['work'] }).id)
  return { book, clock, a, b, c }
}

test('a restored note returns to its old position', () => {
  const { book, a, b } = threeNotes()
  book.remove(a)
  assert.deepEqual([book.restore(a), book.restore(a), book.restore(b)], [true, false, false])
  assert.equal(titles(book.list()), 'A,B,C')
  assert.equal(book.get(a).body, 'draft')
})

test('the trash is ordered by time of removal', () => {
  const { book, clock, a, b, c } = threeNotes()
  for (const id of [b, c, a, b]) {
    clock.time += 1
    book.remove(id)
  }
  assert.equal(titles(book.listTrash()), 'A,C,B')
})

test('a title clash blocks the restore and loses nothing', () => {
  const { book, a } = threeNotes()
  book.remove(a)
  book.add({ title: 'A' })
  assert.throws(() => book.restore(a), /is taken/)
  assert.equal(titles(book.listTrash()), 'A')
})

test('space comes back only with the purge', () => {
  const { book, clock, a } = threeNotes()
  book.remove(a)
  assert.equal(book.usedBytes(), 15)
  assert.throws(() => book.add({ title: 'D', body: 'x' }), /is full/)
  clock.time = 31 * DAY
  book.purge()
  assert.equal(book.usedBytes(), 10)
})

test('thirty days are counted from each removal', () => {
  const { book, clock, a, b } = threeNotes()
  book.remove(a)
  clock.time = 1
  book.remove(b)
  clock.time = 30 * DAY
  assert.equal(book.purge(), 1)
  assert.deepEqual([book.restore(a), book.restore(b)], [false, true])
})

test('no reader shows a removed note', () => {
  const { book, b } = threeNotes()
  assert.deepEqual([book.remove(b), book.remove(b), book.get(b)], [true, false, undefined])
  assert.deepEqual([titles(book.list()), titles(book.search('draft'))], ['A,C', 'A,C'])
  assert.deepEqual(book.tagCounts(), { work: 2 })
})

test('the title of a removed note can be used again', () => {
  const { book, b } = threeNotes()
  book.remove(b)
  assert.notEqual(book.add({ title: 'B' }).id, b)
})
