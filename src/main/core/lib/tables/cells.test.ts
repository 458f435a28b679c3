import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readDate } from './dates.ts'
import { readNumber } from './numbers.ts'

test.each([
  ['85,5', null, 85.5],
  ['85.5 %', null, 85.5],
  ['$1,234.50', null, 1234.5],
  ['1.234,50', null, 1234.5],
  ['1 234 567', null, 1234567],
  ['1,234', 'thousands', 1234],
  ['1.234', ',', 1234],
  ['1,234', ',', 1.234],
  ['0,125', '.', 0.125],
  ['1.2E+03', null, 1200],
])('%s with %s reads as %d', (text, convention, value) => {
  expect(readNumber(text, convention)).toBe(value)
})

test.each(['12abc', '1.2.3', '0x10', '1,2,3', '%'])('%s is not a number', (text) => {
  expect(() => readNumber(text, '.')).toThrow('is not a number')
})

test('a comma that could go either way is refused', () => {
  expect(() => readNumber('1,234', null)).toThrow('decimal comma or a thousands separator')
})

test('a number reads back from any locale', async () => {
  await fc.assert(
    fc.property(
      fc.nat(1e9),
      fc.constantFrom(['en-US', '.'], ['de-DE', ','], ['fr-FR', ','], ['de-CH', '.'], ['en-IN', '.']),
      (thousandths, [locale, mark]) => {
        expect(readNumber((thousandths / 1000).toLocaleString(locale), mark)).toBe(thousandths / 1000)
      },
    ),
  )
})

test.each([
  '2026-03-14T15:30:00Z',
  '2026-03-14 17:30+02:00',
  '2026/3/14 15:30',
  '14.03.2026 15:30',
  '3/14/26 3:30 PM',
  '14-Mar-2026 15:30',
  'March 14, 2026 3:30 pm',
  'Sat, 14 Mar 2026 15:30:00 GMT',
  '1773502200',
  '46095.645833',
])('%s is 14 March 2026 at 15:30', (text) => {
  expect(readDate(text, null)).toBe('2026-03-14T15:30:00.000Z')
})

test('day against month is never guessed', () => {
  expect(() => readDate('03/04/2026', null)).toThrow(
    expect.objectContaining({ remedy: { code: 'choose-date-order' } }),
  )
  expect(
    [readDate('03/04/2026', 'dmy'), readDate('03/04/2026', 'mdy')].map((iso) => iso.slice(5, 10)),
  ).toEqual(['04-03', '03-04'])
  expect(() => readDate('2026-02-30', null)).toThrow('not a date')
})
