export function createCache({ ttlMs, now, maxEntries = Infinity }) {
  // A Map keeps insertion order, so the least recently used entry is always first.
  const entries = new Map()

  function liveEntry(key) {
    const entry = entries.get(key)
    if (entry && now() >= entry.expiresAt) entries.delete(key)
    return entries.get(key)
  }

  function dropExpired() {
    for (const key of entries.keys()) liveEntry(key)
  }

  return {
    set(key, value, options = {}) {
      entries.delete(key)
      entries.set(key, { value, expiresAt: now() + (options.ttlMs ?? ttlMs) })
      if (entries.size > maxEntries) dropExpired()
      if (entries.size > maxEntries) entries.delete(entries.keys().next().value)
    },
    get(key) {
      const entry = liveEntry(key)
      if (!entry) return undefined
      entries.delete(key)
      entries.set(key, entry)
      return entry.value
    },
    delete(key) {
      return liveEntry(key) !== undefined && entries.delete(key)
    },
    size() {
      dropExpired()
      return entries.size
    },
  }
}
