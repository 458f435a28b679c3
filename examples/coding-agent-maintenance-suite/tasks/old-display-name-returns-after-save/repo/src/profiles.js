import { createCache } from './cache.js'

/** `db` has `findProfile(id)` and `updateProfile(id, changes)`, both asynchronous. */
export function createProfiles(db) {
  const cache = createCache((id) => db.findProfile(id))
  return {
    get: (id) => cache.get(id),
    async save(id, changes) {
      if (changes.displayName?.trim() === '') throw new RangeError('A display name may not be blank')
      await db.updateProfile(id, changes)
      cache.invalidate(id)
    },
  }
}
