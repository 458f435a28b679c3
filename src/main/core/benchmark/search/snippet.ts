import type { Span } from '#shared/model/ledger.ts'

const BEFORE = 60
const AFTER = 140

/** One line around a match, and where the match stands in that line. */
export function snippetOf(text: string, { start, end }: Span): { snippet: string; match: Span } {
  const line = (from: number, to: number): string =>
    text
      .slice(Math.max(0, from), to)
      .replace(/^\p{Cs}|\p{Cs}$/gu, '')
      .replace(/\s+/g, ' ')
  const before = `${start > BEFORE ? '…' : ''}${line(start - BEFORE, start).trimStart()}`
  const after = `${line(end, end + AFTER).trimEnd()}${end + AFTER < text.length ? '…' : ''}`
  const found = line(start, end)
  return {
    snippet: before + found + after,
    match: { start: before.length, end: before.length + found.length },
  }
}
