import { search, tagCounts } from './queries.js'
import { checkRoom, checkTitleFree, usedBytes } from './rules.js'
import { createStore } from './store.js'

export function createNotebook({ quotaBytes = 1_000_000, now = Date.now } = {}) {
  const store = createStore()
  return {
    add({ title, body = '', tags = [] }) {
      checkTitleFree(store, title)
      checkRoom(store, body, quotaBytes)
      return store.insert({ title, body, tags, createdAt: now() })
    },
    get: (id) => store.find(id),
    list: () => store.all(),
    remove: (id) => store.delete(id),
    search: (words) => search(store, words),
    tagCounts: () => tagCounts(store),
    usedBytes: () => usedBytes(store),
  }
}
