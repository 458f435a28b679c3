export function usedBytes(store) {
  const notes = [...store.all(), ...store.trashed().map((entry) => entry.note)]
  return notes.reduce((sum, note) => sum + Buffer.byteLength(note.body), 0)
}

export function checkRoom(store, body, quotaBytes) {
  if (usedBytes(store) + Buffer.byteLength(body) > quotaBytes) throw new Error('The notebook is full')
}

export function checkTitleFree(store, title) {
  if (store.all().some((note) => note.title === title)) throw new Error(`The title "${title}" is taken`)
}
