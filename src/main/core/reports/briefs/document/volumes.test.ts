import { expect, test } from 'vitest'
import { band } from './volumes.ts'

test('a band holds its volume', () => {
  expect([0, 1, 9, 10, 2499, 100_000].map(band)).toEqual([
    '0',
    '1–9',
    '1–9',
    '10–24',
    '1,000–2,499',
    '100,000 or more',
  ])
})
