import { search, tagCounts } from './queries.js'
import { checkRoom, checkTitleFree, usedBytes } from './rules.js'
import { createStore } from './store.js'

const TRASH_MS = 30 * 24 * 60 * 60 * 1000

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
    remove: (id) => store.moveToTrash(id, now()),
    listTrash: () => store.trashed().map((entry) => entry.note).reverse(),
    restore(id) {
      const note = store.findTrashed(id)
      if (!note) return false
      checkTitleFree(store, note.title)
      store.restore(id)
      return true
    },
    purge() {
      const expired = store.trashed().filter((entry) => now() - entry.removedAt >= TRASH_MS)
      for (const { note } of expired) store.destroy(note.id)
      return expired.length
    },
    search: (words) => search(store, words),
    tagCounts: () => tagCounts(store),
    usedBytes: () => usedBytes(store),
  }
}
