function startsOf(text: string, quote: string): number[] {
  const starts: number[] = []
  for (let at = text.indexOf(quote); quote && at >= 0; at = text.indexOf(quote, at + 1)) starts.push(at)
  return starts
}

function nearest(starts: number[], to: number): number | undefined {
  return starts.toSorted((a, b) => Math.abs(a - to) - Math.abs(b - to))[0]
}

/**
 * Finds a quote of one form of a text in another: stored and drawn, or masked and not.
 * The third time that it occurs in one is the third in the other.
 */
export function carry(quote: string, start: number, from: string, to: string): number | undefined {
  const before = startsOf(from, quote)
  const after = startsOf(to, quote)
  if (before.length !== after.length) return nearest(after, start)
  return after[before.indexOf(nearest(before, start) ?? -1)]
}
