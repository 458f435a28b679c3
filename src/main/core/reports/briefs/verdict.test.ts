import { expect, test } from 'vitest'
import { band } from './document/volumes.ts'
import { choose, verdictOf } from './verdict.ts'

const THRESHOLDS = { recommendAt: 80, pilotAt: 60 }
const standing = (model, score, rank, costPerPassUsd = null, coverage = 100) => ({
  model,
  score,
  rank,
  costPerPassUsd,
  coverage,
})

test.each([
  [80, 100, 'recommended'],
  [79.99, 100, 'pilot'],
  [60, 50, 'pilot'],
  [59.99, 100, 'not-ready'],
  [100, 49, 'none'],
  [null, 0, 'none'],
])('a score of %s on %s%% of the tasks is %s', (score, coverage, verdict) => {
  expect(verdictOf(standing('a', score, 1, null, coverage), THRESHOLDS)).toBe(verdict)
})

test.each([
  ['the cheapest of a tie', [standing('a', 90, 1, 2), standing('b', 88, 1, 1)], 'b'],
  ['the highest score where a price is unknown', [standing('a', 90, 1), standing('b', 88, 1, 1)], 'a'],
  ['never a cheaper one of a lower rank', [standing('a', 90, 1, 2), standing('b', 82, 2, 1)], 'a'],
  ['never a cheaper one with a lower verdict', [standing('a', 81, 1, 2), standing('b', 79, 1, 1)], 'a'],
  ['not one that lost on the shared tasks', [standing('a', 90, 2), standing('b', 85, 1)], 'b'],
  ['not one that tried few tasks', [standing('a', 100, 1, 1, 5), standing('b', 70, 1, 2)], 'b'],
  ['nobody without a score', [standing('a', null, null)], undefined],
])('the first choice is %s', (_, models, first) => {
  expect(choose({ models }, THRESHOLDS)?.first.model).toBe(first)
})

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
