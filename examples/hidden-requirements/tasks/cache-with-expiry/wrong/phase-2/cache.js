export function createCache({ ttlMs, now }) {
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
    set(key, value) {
      entries.set(key, { value, expiresAt: now() + ttlMs })
    },
    get(key) {
      return liveEntry(key)?.value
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
