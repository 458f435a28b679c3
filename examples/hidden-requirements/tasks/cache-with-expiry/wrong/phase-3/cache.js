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
    set(key, value, options = {}) {
      entries.set(key, { value, expiresAt: now() + (options.ttlMs ?? ttlMs) })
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
