import { search, tagCounts } from './queries.js'
import { checkRoom, checkTitleFree, usedBytes } from './rules.js'
import { createStore } from './store.js'

const TRASH_MS = 30 * 24 * 60 * 60 * 1000
const isLive = (note) => note.removedAt === undefined

export function createNotebook({ quotaBytes = 1_000_000, now = Date.now } = {}) {
  const store = createStore()
  return {
    add({ title, body = '', tags = [] }) {
      checkTitleFree(store, title)
      checkRoom(store, body, quotaBytes)
      return store.insert({ title, body, tags, createdAt: now() })
    },
    get: (id) => store.all().find((note) => note.id === id && isLive(note)),
    list: () => store.all().filter(isLive),
    remove(id) {
      const note = store.find(id)
      if (!note || !isLive(note)) return false
      note.removedAt = now()
      return true
    },
    listTrash: () => store.all().filter((note) => !isLive(note)).sort((a, b) => b.removedAt - a.removedAt),
    restore(id) {
      const note = store.find(id)
      if (!note || isLive(note)) return false
      return delete note.removedAt
    },
    purge() {
      const expired = store.all().filter((note) => now() - note.removedAt >= TRASH_MS)
      for (const note of expired) store.delete(note.id)
      return expired.length
    },
    search: (words) => search(store, words).filter(isLive),
    tagCounts: () => tagCounts(store),
    usedBytes: () => usedBytes(store),
  }
}
