export function createCache({ ttlMs, now }) {
  const entries = new Map()

  return {
    set(key, value) {
      entries.set(key, { value, expiresAt: now() + ttlMs })
    },
    get(key) {
      const entry = entries.get(key)
      if (entry && now() > entry.expiresAt) entries.delete(key)
      return entries.get(key)?.value
    },
    delete(key) {
      return entries.delete(key)
    },
    size() {
      return entries.size
    },
  }
}
