/** Remembers what `load(key)` resolves to. Callers that ask during a load share it. */
export function createCache(load) {
  const values = new Map()
  const loading = new Map()
  let generation = 0

  async function fill(key) {
    const started = generation
    try {
      const value = await load(key)
      if (started === generation) values.set(key, value)
      return value
    } finally {
      if (started === generation) loading.delete(key)
    }
  }

  return {
    async get(key) {
      if (values.has(key)) return values.get(key)
      if (!loading.has(key)) loading.set(key, fill(key))
      return loading.get(key)
    },
    invalidate(key) {
      generation += 1
      values.delete(key)
      loading.clear()
    },
  }
}
