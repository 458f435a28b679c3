/** Remembers what `load(key)` resolves to. Callers that ask during a load share it. */
export function createCache(load) {
  const values = new Map()
  const loading = new Map()

  async function fill(key) {
    try {
      const value = await load(key)
      values.set(key, value)
      return value
    } finally {
      loading.delete(key)
    }
  }

  return {
    async get(key) {
      if (values.has(key)) return values.get(key)
      if (!loading.has(key)) loading.set(key, fill(key))
      return loading.get(key)
    },
    invalidate(key) {
      values.delete(key)
      loading.delete(key)
    },
  }
}
