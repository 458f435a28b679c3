export function buildIndex(pages) {
  return pages.map((page) => ({
    page,
    title: page.title.toLowerCase(),
    text: `${page.title} ${page.summary}`.toLowerCase(),
  }))
}

export function search(index, query) {
  const words = query.split(/\s+/).filter(Boolean)
  const titleHits = (entry) => words.filter((word) => entry.title.includes(word)).length
  return index
    .filter((entry) => words.every((word) => entry.text.includes(word)))
    .sort((a, b) => titleHits(b) - titleHits(a))
    .map((entry) => entry.page)
}
