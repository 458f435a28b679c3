export function createStore() {
  const rows = new Map()
  // Kept apart from the live rows, so that no query has to remember to filter them out.
  const trash = new Map()
  let lastId = 0
  return {
    insert(fields) {
      const note = { id: ++lastId, ...fields }
      rows.set(note.id, note)
      return note
    },
    find: (id) => rows.get(id),
    all: () => [...rows.values()].sort((a, b) => a.id - b.id),
    moveToTrash(id, removedAt) {
      if (!rows.has(id)) return false
      trash.set(id, { note: rows.get(id), removedAt })
      return rows.delete(id)
    },
    trashed: () => [...trash.values()],
    findTrashed: (id) => trash.get(id)?.note,
    restore(id) {
      rows.set(id, trash.get(id).note)
      trash.delete(id)
    },
    destroy: (id) => trash.delete(id),
  }
}
