export function search(store, words) {
  const needle = words.toLowerCase()
  return store.all().filter((note) => `${note.title}\n${note.body}`.toLowerCase().includes(needle))
}

export function tagCounts(store) {
  const counts = new Map()
  for (const tag of store.all().flatMap((note) => note.tags)) counts.set(tag, (counts.get(tag) ?? 0) + 1)
  return Object.fromEntries(counts)
}
