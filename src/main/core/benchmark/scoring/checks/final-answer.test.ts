import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { answerStartIn } from '../inline-reasoning.ts'
import { chosenIn } from './choice.ts'
import { resultIn } from './number.ts'

const CITIES = ['Bergen', 'Oslo', 'Tromsø', 'A small town']
const SEEDED = { seed: 20261231, numRuns: 300 }

test.each([
  ...[
    'B',
    'b',
    '**B**',
    '(B)',
    'B.',
    'B)',
    '[B]',
    '`B`',
    'ANSWER: B',
    'Answer: (b)',
    '**Answer:** B',
    'Option B',
    'B) Oslo',
    'B. Oslo',
    'B - Oslo',
    'Oslo',
    'oslo.',
    '$\\boxed{\\text{B}}$',
    '<answer>B</answer>',
    'Ｂ',
    'B is correct.',
  ].map((each) => [each, 'B']),
  ['The answer is B because A is on the coast.', 'B'],
  ['The correct answer is **B) Oslo**.', 'B'],
  ['The answer is:\n\nB', 'B'],
  ['The answer is Oslo.', 'B'],
  ['The capital of Norway is Oslo.', 'B'],
  ['The correct option is (B), Oslo.', 'B'],
  ['A is on the coast, and C is far north.\n\nB', 'B'],
  ['A) is wrong.\nB) fits.\nC) is wrong.\n\nFinal answer: B', 'B'],
  ['The answer is A. Wait, no. The answer is B.', 'B'],
  ['B\n\nBergen (A) was the capital once.', 'B'],
  ['A capital is a seat of government, so the answer is B.', 'B'],
  ['I think it is B.', 'B'],
  ['A small town', 'D'],
  ['I would pick C.', 'C'],
  ...[
    '',
    'A or B',
    'B, C',
    'B and C',
    'Answer: A/B',
    'Not B',
    'The answer is not B.',
    'B is wrong.',
    'B?',
    'A) Bergen\nB) Oslo\nC) Tromsø',
    'A) Oslo',
    'E',
    "I don't know.",
    'A city in the south.',
    'Bergen or Oslo',
    'It is not Oslo.',
    'Answer: B. Wait, actually no.',
    'Plan B',
  ].map((each) => [each, null]),
])('%j chooses %s', (answer, chosen) => {
  expect(chosenIn(answer, CITIES)).toBe(chosen)
})

test.each([
  ...[
    '1234',
    '1,234',
    '1 234',
    '1234.',
    '**1234**',
    '$1,234.00',
    '1234 apples',
    '\\boxed{1{,}234}',
    '#### 1234',
    'x = 1234',
    '1.234e3',
    '1.234 × 10^3',
    'Answer: 1234 m²',
  ].map((each) => [each, 1234]),
  ['3 boxes of 4 make 3 × 4 = 12.', 12],
  ['She has 3 boxes.\nEach holds 4.\nSo she has 12 eggs.', 12],
  ['The answer is 12, since 3 × 4 is that.', 12],
  ['12\n\nThere are 3 boxes of 4.', 12],
  ['After 3 days she has **12** eggs.', 12],
  ['The answer is 11. Wait, I miscounted. The answer is 12.', 12],
  ['The answer is 12 (3 boxes of 4).', 12],
  ['Half of 24 equals 12.', 12],
  ['Half of 24 is 12.', 12],
  ['There are 12 eggs in 3 boxes.', 12],
  ['We get 3 boxes times 4 eggs, which equals 12 eggs.', 12],
  ['Twelve.', 12],
  ['−5', -5],
  ['3/4', 0.75],
  ['\\frac{3}{4}', 0.75],
  ['2.5 million', 2_500_000],
  ['0,5', 0.5],
  ...[
    '',
    '11 or 12',
    'It is 11, or it is 12.',
    'Half of 24 is not 12.',
    '11, 12, 13',
    'Between 11 and 12',
    'It is not 12.',
    'More than 12',
    '11\n12\n13',
    '11-12',
    'Is it 12?',
    'GPT-4 cannot say.',
  ].map((each) => [each, null]),
])('%j answers %s', (answer, value) => {
  expect(resultIn(answer)?.value ?? null).toBe(value)
})

test('whatever the working names on its way, the announced answer is the one that is read', () => {
  const working = fc.array(
    fc.constantFrom('A seems likely.', 'Then 7 + 5 = 12.', 'But (C) has 3 faults.', 'D?', '\n'),
    { maxLength: 6 },
  )
  const mark = fc.constantFrom(
    (x) => x,
    (x) => `**${x}**`,
    (x) => `${x}.`,
    (x) => `$${x}$`,
    (x) => `(${x})`,
  )
  const lead = fc.constantFrom('Answer: ', 'The answer is ', '**Final answer:** ', 'ANSWER: ')
  fc.assert(
    fc.property(
      working,
      lead,
      mark,
      fc.constantFrom(...'ABCD'),
      fc.integer({ min: -1e6, max: 1e6 }),
      (steps, words, marked, letter, number) => {
        const saying = (result) => `${steps.join(' ')}\n${words}${marked(result)}`
        expect([chosenIn(saying(letter), CITIES), resultIn(saying(number))?.value]).toEqual([letter, number])
      },
    ),
    SEEDED,
  )
})

test('reasoning in tags is never part of the answer, and an answer that only mentions a tag is whole', () => {
  const plain = fc.stringMatching(/^[A-Za-z][\w .,\n]{0,40}$/)
  const tags = fc.constantFrom(
    ['<think>', '</think>'],
    ['', '\n</think>\n'],
    ['[THINK]', '[/THINK]'],
    ['\n<thinking>\n', '</thinking>\n\n'],
  )
  fc.assert(
    fc.property(plain, plain, tags, (thought, answer, [opening, closing]) => {
      const text = opening + thought + closing + answer
      expect(text.slice(answerStartIn(text))).toBe(answer)
      expect(answerStartIn(`<think>${thought}`)).toBe(7 + thought.length)
      expect(answerStartIn(`${answer} ends with \`</think>\`.`)).toBe(0)
    }),
    SEEDED,
  )
})
