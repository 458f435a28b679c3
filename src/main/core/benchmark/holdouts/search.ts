import { type Words, wordAt } from './words.ts'

export interface Needle {
  /** Folded letters, at least `SHORTEST_NEEDLE` of them. */
  letters: string
  /** Whether a match must start and end where words do. */
  wholeWords: boolean
}

export interface Match<N extends Needle> {
  needle: N
  /** The index of the text, and the position in its letters. */
  text: number
  start: number
}

export const SHORTEST_NEEDLE = 5
const LONG_PREFIX = 16
const MULTIPLIER = 0x01000193

/**
 * Finds each needle's first place in each text. The texts are indexed and the needles streamed past them,
 * so memory follows the size of what is leaving, never the size of all the holdouts.
 */
export function* search<N extends Needle>(texts: Words[], needles: Iterable<N>): Generator<Match<N>> {
  const haystack = texts.map((text) => text.letters).join('\0')
  const offsets = [0]
  for (const { letters } of texts) offsets.push((offsets.at(-1) as number) + letters.length + 1)
  const short = indexBy(haystack, SHORTEST_NEEDLE)
  const long = indexBy(haystack, LONG_PREFIX)
  for (const needle of needles) {
    let lastText = -1
    for (const position of (needle.letters.length < LONG_PREFIX ? short : long)(needle.letters)) {
      const text = wordAt({ starts: offsets }, position)
      const start = position - (offsets[text] as number)
      if (text === lastText || (needle.wholeWords && !isWholeWords(texts[text] as Words, start, needle)))
        continue
      yield { needle, text, start }
      lastText = text
    }
  }
}

function isWholeWords(words: Words, start: number, { letters }: Needle): boolean {
  return [start, start + letters.length].every((edge) => words.starts[wordAt(words, edge)] === edge)
}

/** A chained hash table of every run of `length` letters. It returns a needle's positions in rising order. */
function indexBy(haystack: string, length: number): (needle: string) => number[] {
  const bits = Math.max(8, 32 - Math.clz32(haystack.length))
  const slotOf = (text: string, at: number): number => {
    let hash = 0
    for (let index = at; index < at + length; index++)
      hash = Math.imul(hash ^ text.charCodeAt(index), MULTIPLIER)
    return Math.imul(hash, 0x9e3779b1) >>> (32 - bits)
  }
  const first = new Int32Array(2 ** bits).fill(-1)
  const next = new Int32Array(haystack.length)
  for (let at = haystack.length - length; at >= 0; at--) {
    const slot = slotOf(haystack, at)
    next[at] = first[slot] as number
    first[slot] = at
  }
  return (needle) => {
    const positions: number[] = []
    for (let at = first[slotOf(needle, 0)] as number; at >= 0; at = next[at] as number) {
      if (haystack.startsWith(needle, at)) positions.push(at)
    }
    return positions
  }
}
