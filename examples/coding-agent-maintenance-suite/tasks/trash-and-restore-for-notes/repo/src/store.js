export function createStore() {
  const rows = new Map()
  let lastId = 0
  return {
    insert(fields) {
      const note = { id: ++lastId, ...fields }
      rows.set(note.id, note)
      return note
    },
    find: (id) => rows.get(id),
    all: () => [...rows.values()],
    delete: (id) => rows.delete(id),
  }
}
