import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate as settle } from 'node:timers/promises'
import { createProfiles } from '../../src/profiles.js'

/** A database whose queries read their row at once, and answer only when told to. */
function slowWorld() {
  const names = { a: 'before', b: 'other' }
  const queries = []
  const profiles = createProfiles({
    findProfile(id) {
      const row = { displayName: names[id] }
      return new Promise((resolve, reject) => queries.push({ id, answer: () => resolve(row), reject }))
    },
    async updateProfile(id, { displayName }) {
      names[id] = displayName
    },
  })
  async function answerAll() {
    await settle()
    for (const query of queries) {
      query.answer()
      await settle()
    }
  }
  async function nameOf(id) {
    const [profile] = await Promise.all([profiles.get(id), answerAll()])
    return profile.displayName
  }
  return { profiles, queries, answerAll, nameOf }
}

async function saveDuringRead() {
  const world = slowWorld()
  world.profiles.get('a').catch(() => {})
  await settle()
  await world.profiles.save('a', { displayName: 'after' })
  return world
}

test('a reader who comes after the save does not join the older query', async () => {
  const { nameOf } = await saveDuringRead()
  assert.equal(await nameOf('a'), 'after')
})

test('a query that outlives the save is not stored', async () => {
  const { answerAll, nameOf } = await saveDuringRead()
  await answerAll()
  assert.equal(await nameOf('a'), 'after')
})

test('the older query may answer last', async () => {
  const { profiles, queries, answerAll, nameOf } = await saveDuringRead()
  profiles.get('a')
  await settle()
  queries[1]?.answer()
  await settle()
  await answerAll()
  assert.equal(await nameOf('a'), 'after')
})

test('an outdated query that fails leaves its replacement shared', async () => {
  const { profiles, queries, nameOf } = await saveDuringRead()
  const second = profiles.get('a').catch((error) => error)
  await settle()
  queries[0].reject(new Error('connection reset'))
  await settle()
  assert.equal(await nameOf('a'), 'after')
  assert.equal((await second).displayName, 'after')
  assert.ok(queries.length <= 2)
})

test('simultaneous readers cost one query', async () => {
  const { queries, nameOf } = slowWorld()
  await Promise.all([nameOf('a'), nameOf('a'), nameOf('a')])
  assert.equal(queries.length, 1)
})

test('saving one user does not waste the query of another', async () => {
  const { profiles, queries, answerAll, nameOf } = slowWorld()
  profiles.get('b')
  await profiles.save('a', { displayName: 'after' })
  await answerAll()
  assert.equal(await nameOf('b'), 'other')
  assert.equal(queries.filter((query) => query.id === 'b').length, 1)
})

test('the read after a failure tries again', async () => {
  const { profiles, queries, nameOf } = slowWorld()
  const failing = assert.rejects(profiles.get('a'))
  await settle()
  queries[0].reject(new Error('connection reset'))
  await failing
  assert.equal(await nameOf('a'), 'before')
})
