import type { Span } from './ledger.ts'

/** Where `query` stands in `text`: literally, but in any case, with any spacing, and accents composed or not. */
export function matchesIn(text: string, query: string, most: number): Span[] {
  const spans: Span[] = []
  if (!query.trim() || most <= 0) return spans
  // A pattern, because lower-casing changes the length of some texts and would shift every offset.
  const forms = [...new Set([query, query.normalize('NFC'), query.normalize('NFD')])].map((form) =>
    form
      .trim()
      .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
      .replace(/\s+/g, '\\s+'),
  )
  for (const { index, 0: found } of text.matchAll(new RegExp(forms.join('|'), 'giu'))) {
    if (spans.push({ start: index, end: index + found.length }) === most) break
  }
  return spans
}
