import * as fc from 'fast-check'

/** Ways in which the same words can be written differently. */
export const DISGUISES = [
  (text) => text,
  (text) => text.toUpperCase(),
  (text) => text.normalize('NFD'),
  (text) => text.replaceAll(' ', ' \n\t\u00a0'),
  (text) => text.replaceAll(' ', ''),
  (text) => text.replaceAll(' ', '**, _'),
  (text) => [...text].join('\u200b'),
  (text) => [...text].join(' '),
  (text) => text.replace(/[a-z]/g, (letter) => String.fromCodePoint(letter.codePointAt(0) + 0xfee0)),
  (text) => text.replace(/[a-z]/g, (letter) => String.fromCodePoint(letter.codePointAt(0) - 97 + 0x1d41a)),
]

/** Lists of distinct made-up words. */
export function sentences(length: number) {
  const word = fc.string({ unit: fc.constantFrom(...'bdfgkmpqvxzéüß'), minLength: 3, maxLength: 8 })
  return fc.uniqueArray(word, { minLength: length, maxLength: length })
}
