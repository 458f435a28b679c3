import type { Span } from './ledger.ts'
import { literalPattern } from './literal-pattern.ts'

export type Finder = (text: string, most: number) => Span[]

/** Finds `query` literally, but in any case, with any spacing, and with its accents composed or not. */
export function finderOf(query: string): Finder {
  if (!query.trim()) return () => []
  const forms = [...new Set([query, query.normalize('NFC'), query.normalize('NFD')])].map((form) =>
    literalPattern(form.trim()).replace(/\s+/g, '\\s+'),
  )
  // A pattern, because lower-casing changes the length of some texts and would shift every offset.
  const pattern = new RegExp(forms.join('|'), 'giu')
  return (text, most) => {
    const spans: Span[] = []
    pattern.lastIndex = 0
    while (spans.length < most) {
      const match = pattern.exec(text)
      if (!match) break
      spans.push({ start: match.index, end: pattern.lastIndex })
    }
    return spans
  }
}
