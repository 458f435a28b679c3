import { z } from 'zod'
import { defineCheck, quoted, written } from '../check-type.ts'
import { announcedIn, endOf, linesIn, plainAnswer, SECOND_THOUGHTS } from './final-answer.ts'

const letter = z
  .string()
  .trim()
  .regex(/^[A-Za-z]$/, 'must be one letter')
  .toUpperCase()

export const choice = defineCheck({
  type: 'choice',
  label: 'Multiple choice',
  shape: {
    value: z.union([letter, z.array(letter).min(1)]).describe('The right letter, or any of several'),
    choices: z
      .array(written)
      .max(26)
      .optional()
      .describe("The options' texts from A on, so that an answer may give the text"),
  },
  fields: [
    { name: 'value', label: 'Right letter', kind: 'text' },
    { name: 'choices', label: "The options' texts, as a JSON list", kind: 'json' },
  ],
  mistake: ({ value, choices }) =>
    choices && [value].flat().some((each) => each.charCodeAt(0) - 65 >= choices.length)
      ? ['value', 'is not the letter of a choice']
      : null,
  describe: ({ value }) => `Chooses ${[value].flat().join(' or ')}`,
  decide({ value, choices }, { text }) {
    const chosen = chosenIn(text, choices)
    if (chosen === null)
      return {
        met: false,
        evidence: `The answer settles on no one option: ${quoted(endOf(text))}.`,
      }
    return { met: [value].flat().includes(chosen), evidence: `It chooses ${chosen}.` }
  },
  nearlyMet: ({ value, choices }, { text }) =>
    chosenIn(text, choices) === null && [value].flat().some((each) => new RegExp(`\\b${each}\\b`).test(text)),
})

const LEADING_LETTER =
  /^(?:(?:the )?(?:option|choice|letter)\s+)?[([]?([A-Z])(?![\p{L}\p{N}'’]|[.-]\p{L})([)\]]?[.:)]?)\s*(.*)$/iu
const ANOTHER_LETTER =
  /^(?:[,/&+]|(?:, )?(?:or|and)\b|or maybe\b|or possibly\b)\s*(?:option )?[([]?[A-Z](?![\p{L}'’]| (?:is|are|was)\b)|\bor \(?[B-H]\)?(?![\p{L}\p{N}])/u
const AGAINST = /^(?:is|are|was|seems?) (?:not|wrong|incorrect|false|tempting)|^(?:isn't|cannot|can't|\?)/i
const FOR = /^(?:[-–—,;(]|because\b|since\b|as\b|is (?:the )?(?:correct|right|best|answer))/i

/** The one option that an answer settles on, as a letter. */
export function chosenIn(answer: string, choices: string[] = []): string | null {
  const { text, boxed } = plainAnswer(answer)
  const read = (phrase = ''): string | null => optionIn(phrase, choices)
  const stated = boxed.at(-1) ?? announcedIn(text)
  if (stated !== undefined) return read(stated)

  const lines = linesIn(text)
  const options = lines.map(read)
  const last = lines.at(-1) ?? ''
  if (lines.length > 1 && /^[([]?[A-Z][)\].]?$/.test(last) && options.at(-2) === null) return read(last)
  // Lines that each begin with an option go through them, and choose none.
  if (new Set(options.filter(Boolean)).size > 1 || SECOND_THOUGHTS.test(text)) return null
  const concluded =
    /(?:^|[.!] )(?:(?:so|therefore|thus|hence),? )?(?:it(?: is|'s| must be) )?([^.!]+[.!]?)$/i.exec(last)?.[1]
  // "The capital is Oslo." is an answer where it is the only sentence or a conclusion, and otherwise a remark.
  const isConclusion =
    concluded === text || /(?:^|[.!] )(?:so|therefore|thus|hence)\b[^.!]*[.!]?$/i.test(last)
  const asserted = isConclusion
    ? /^(?!.*\b(?:not|wrong|incorrect|or|if)\b).*(?: is|'s| be) (.+)$/i.exec(concluded ?? '')?.[1]
    : undefined
  return options[0] ?? options.at(-1) ?? read(concluded) ?? read(asserted)
}

function optionIn(phrase: string, choices: string[]): string | null {
  const plain = (each: string): string =>
    plainAnswer(each)
      .text.toLowerCase()
      .replace(/^\(|[\s.!)]+$/g, '')
  const letterOf = (text: string): string | null => {
    const [index, another] = choices.flatMap((each, at) => (plain(each) === plain(text) ? at : []))
    return index === undefined || another !== undefined ? null : String.fromCharCode(65 + index)
  }
  const [, given = '', mark, rest = ''] = LEADING_LETTER.exec(phrase.trim()) ?? []
  const chosen = given.toUpperCase()
  const isLetter =
    given !== '' &&
    (mark !== '' || rest === '' || FOR.test(rest) || letterOf(rest) === chosen || rest === '!')
  if (!isLetter || (choices.length > 0 && chosen.charCodeAt(0) - 65 >= choices.length))
    return letterOf(phrase)
  if (
    ANOTHER_LETTER.test(rest) ||
    /^\(?[A-Z]\)/.test(rest) ||
    AGAINST.test(rest) ||
    SECOND_THOUGHTS.test(rest)
  )
    return null
  // A letter beside the text of another option says two things.
  return (letterOf(rest) ?? chosen) === chosen ? chosen : null
}
