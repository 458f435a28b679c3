const MOST_TRIGRAMS = 24

/** Erases every difference that `finderOf` overlooks, so that the index never rules out a match. */
export function indexForm(text: string): string {
  return text
    .toWellFormed()
    .normalize('NFD')
    .toLowerCase()
    .toUpperCase()
    .replace(/[\s\0]{2,}|[^\S ]|\0/g, ' ')
}

/** An FTS5 query for passages that might hold `text`; `null` if it is too short to have a trigram. */
export function candidateQuery(text: string): string | null {
  const characters = [...indexForm(text)]
  const trigrams = [...new Set(characters.slice(2).map((_, at) => characters.slice(at, at + 3).join('')))]
  const every = Math.ceil(trigrams.length / MOST_TRIGRAMS)
  // Each is quoted, so nothing that the user types is FTS5's syntax.
  const quoted = trigrams.filter((_, at) => at % every === 0).map((each) => `"${each.replaceAll('"', '""')}"`)
  return quoted.length > 0 ? quoted.join(' AND ') : null
}
