import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createProfiles } from '../src/profiles.js'

function setUp(t) {
  let row = { displayName: 'night-owl' }
  const findProfile = t.mock.fn(async () => row)
  const updateProfile = async (_id, changes) => {
    row = { ...row, ...changes }
  }
  return { findProfile, profiles: createProfiles({ findProfile, updateProfile }) }
}

test('a second read comes from the cache', async (t) => {
  const { profiles, findProfile } = setUp(t)
  await profiles.get(1)
  await profiles.get(1)
  assert.equal(findProfile.mock.callCount(), 1)
})

test('a read after a save has the new name', async (t) => {
  const { profiles } = setUp(t)
  await profiles.get(1)
  await profiles.save(1, { displayName: 'early-bird' })
  assert.equal((await profiles.get(1)).displayName, 'early-bird')
})
