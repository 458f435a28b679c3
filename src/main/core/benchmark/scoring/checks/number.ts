import { z } from 'zod'
import { defineCheck, quoted } from '../check-type.ts'
import { announcedIn, endOf, linesIn, plainAnswer, SECOND_THOUGHTS } from './final-answer.ts'
export const number = defineCheck({
  type: 'number',
  label: 'Number',
  shape: {
    value: z.union([z.number(), z.array(z.number()).min(1)]).describe('The right number, or any of several'),
    tolerance: z
      .number()
      .nonnegative()
      .optional()
      .describe('How far off an answer may be; by default, not at all'),
  },
  fields: [
    { name: 'value', label: 'Right number', kind: 'json' },
    { name: 'tolerance', label: 'Give or take', kind: 'number' },
  ],
  describe: ({ value, tolerance }) =>
    `The answer is ${[value].flat().join(' or ')}${tolerance ? `, give or take ${tolerance}` : ''}`,
  decide(check, { text }) {
    const figure = resultIn(text)
    if (!figure)
      return {
        met: false,
        evidence: `The answer settles on no one number: ${quoted(endOf(text))}.`,
      }
    return { met: fits(check, figure), evidence: `It answers ${figure.written}.` }
  },
  nearlyMet: (check, { text }) =>
    !resultIn(text) && figuresIn(plainAnswer(text).text).some((figure) => fits(check, figure)),
})

interface Figure {
  value: number
  written: string
  /** It is denied, a bound or a guess among others, as in "not 5" or "over 5". */
  isHedged: boolean
}

function fits(
  { value, tolerance = 0 }: { value: number | number[]; tolerance?: number },
  figure: Figure,
): boolean {
  const readings = figure.written.endsWith('%') ? [figure.value, figure.value / 100] : [figure.value]
  return [value]
    .flat()
    .some((right) => readings.some((each) => Math.abs(each - right) <= tolerance + Math.abs(right) * 1e-14))
}

const FIGURE =
  /(?<![\p{L}\p{N}^.,/]|\p{L}-)([-−+]?)[€£¥]?(\d{1,3}(?:[, ']\d{3})+(?!\d)(?:\.\d+)?|\d+(?:[.,]\d+)?|\.\d+)(?:e([-+]?\d+)|\s*[×x*]\s*10\^([-−]?\d+))?(?: ?\/ ?(\d+))?(?: (thousand|million|billion)\b)?( ?%)?/giu
const SCALES: Record<string, number> = { thousand: 3, million: 6, billion: 9 }
const HEDGE = /(?:\b(?:not|isn't|never|than|least|most|over|under|above|below|between)|[<>≤≥≠]=?) ?$/i
const WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ')

function figuresIn(text: string): Figure[] {
  const word = WORDS.indexOf(text.toLowerCase().replace(/[\s.!]+$/, ''))
  if (word >= 0) return [{ value: word, written: String(word), isHedged: false }]
  return [...text.matchAll(FIGURE)].map((match) => {
    const [written, sign, digits = '', exponent, power, divisor = '1', scale = ''] = match
    const plain = /^[1-9]\d{0,2}([, ']\d{3})+(\.|$)/.test(digits)
      ? digits.replace(/[, ']/g, '')
      : digits.replace(',', '.')
    const magnitude =
      Number((exponent ?? power ?? '0').replace('−', '-')) + (SCALES[scale.toLowerCase()] ?? 0)
    return {
      value: Number(`${sign === '' || sign === '+' ? '' : '-'}${plain}e${magnitude}`) / Number(divisor),
      written,
      isHedged: HEDGE.test(text.slice(Math.max(0, match.index - 10), match.index)),
    }
  })
}

const SAYS_EQUAL = /\b(?:equals?|equal to|is|are|was|were|be|makes?|gives?(?: us)?|comes to|get)\b/gi
// As in "24 eggs in 4 boxes", where the 4 is the question's own.
const CIRCUMSTANCE = /\b(?:in|for|per|after|from|with|among|across) (?:the |all )?[€£¥]?\d[\d,.]*/gi

/** The one number in a phrase, or after its last "=" or "is", leaving out brackets and circumstances if need be. */
function onlyFigureIn(phrase = ''): Figure | null {
  const result = phrase.slice(phrase.search(/(?<![<>!])[=≈][^=≈]*$/) + 1)
  const main = result.replace(/\((?!or\b)[^()]*\)/g, '')
  const asserted = main.slice([...main.matchAll(SAYS_EQUAL)].at(-1)?.index)
  const narrower = /\b(or|if|either|maybe|perhaps|but)\b/i.test(main)
    ? []
    : [asserted, asserted.replace(CIRCUMSTANCE, '')]
  for (const figures of [result, main, ...narrower].map(figuresIn)) {
    const [first] = figures
    if (first && figures.every(({ value, isHedged }) => value === first.value && !isHedged)) return first
  }
  return null
}

/** The one number that an answer settles on. */
export function resultIn(answer: string): Figure | null {
  const { text, boxed, bold } = plainAnswer(answer)
  const sentencesOf = (line = ''): string[] => line.split(/(?<=[.!?])\s+/)
  const announced = announcedIn(text)
  if (boxed.length > 0) return onlyFigureIn(boxed.at(-1))
  if (announced !== undefined && SECOND_THOUGHTS.test(announced)) return null
  if (announced !== undefined)
    return onlyFigureIn(sentencesOf(announced)[0]?.split(/,? (?:because|since|as|which)\b|, not\b/)[0])

  const lines = linesIn(text)
  const [first = ''] = sentencesOf(lines[0])
  const withFigures = lines.flatMap(sentencesOf).filter((each) => figuresIn(each).length > 0)
  const isBare = (phrase: string): boolean => phrase.replace(FIGURE, '').replace(/[\s.]/g, '').length <= 1
  // A list of bare numbers is several guesses.
  if (withFigures.length > 1 && withFigures.every(isBare)) return onlyFigureIn(withFigures.join('; '))
  if (withFigures[0] === first && isBare(first) && !/^\d+[.)]\s+\S/.test(text) && !SECOND_THOUGHTS.test(text))
    return onlyFigureIn(first)
  const last = withFigures.at(-1) ?? text
  const stressed = bold.filter((each) => last.includes(each) && figuresIn(each).length > 0)
  if (/^(or|maybe|perhaps|possibly)\b|\?$/i.test(last)) return null
  return (
    onlyFigureIn(last) ??
    (stressed.length === 1 && !/\b(or|not)\b/.test(last) ? onlyFigureIn(stressed[0]) : null)
  )
}
