/** Remembers what `load(key)` resolves to. Callers that ask during a load share it. */
export function createCache(load) {
  // An entry is the load's promise. Nothing is written when it resolves, so an outdated load can't come back.
  const entries = new Map()

  function start(key) {
    const entry = Promise.resolve(load(key))
    entries.set(key, entry)
    entry.catch(() => {
      if (entries.get(key) === entry) entries.delete(key)
    })
    return entry
  }

  return {
    async get(key) {
      return entries.get(key) ?? start(key)
    },
    invalidate(key) {
      entries.delete(key)
    },
  }
}
