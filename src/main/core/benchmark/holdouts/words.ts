/** A text reduced to what survives a change of case, spacing, punctuation or Unicode form. */
export interface Words {
  /** The words, folded and run together. */
  letters: string
  /** Where each word starts in `letters`, and then where the last one ends. */
  starts: number[]
  /** The readable text, and each word's range in it. */
  text: string
  ranges: [start: number, end: number][]
}

// These scripts put no spaces between words, so each character counts as one.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]`
const WORD = new RegExp(String.raw`${UNSPACED}|[[\p{L}\p{N}\p{M}\p{DI}]--${UNSPACED}]+`, 'gv')
const ASCII_WORD = /^[A-Za-z0-9]+$/

export function wordsOf(written: string): Words {
  const text = written.normalize('NFKC')
  const words: Words = { letters: '', starts: [0], text, ranges: [] }
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const folded = fold(word)
    if (folded === '') continue
    words.letters += folded
    words.starts.push(words.letters.length)
    words.ranges.push([index, index + word.length])
  }
  return words
}

function fold(word: string): string {
  if (ASCII_WORD.test(word)) return word.toLowerCase()
  // Down, up and down again, so that ẞ, ß and SS meet, as do the two forms of sigma.
  const cased = word.toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ')
  return cased.normalize('NFKD').replace(/[\p{M}\p{DI}]/gu, '')
}

/** Every run of `length` words in a row. */
export function* runsOf({ letters, starts }: Words, length: number): Generator<string> {
  for (let first = 0; first + length < starts.length; first++)
    yield letters.slice(starts[first], starts[first + length])
}

/** The index of the word that holds a position of `letters`. */
export function wordAt({ starts }: Pick<Words, 'starts'>, position: number): number {
  let low = 0
  let high = starts.length - 1
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if ((starts[middle] as number) <= position) low = middle
    else high = middle - 1
  }
  return low
}

/** The readable text of a range of `letters`. */
export function passageAt(words: Words, start: number, end: number): string {
  return words.text.slice(words.ranges[wordAt(words, start)]?.[0], words.ranges[wordAt(words, end - 1)]?.[1])
}
