import { expect, test } from 'vitest'
import { countsOf } from './counts.ts'
import { rateOf } from './rates.ts'

function randomFrom(seed) {
  return () => {
    seed = (seed * 48271) % 2147483647
    return seed / 2147483647
  }
}

const scan = (isFlagged, state = 'open', isSampled = state !== 'open') => ({
  kind: 'looped',
  model: 'm',
  isFlagged,
  isSampled,
  state,
})
const times = (count, each) => Array(count).fill(each)

test.each(
  [0.05, 0.2, 0.5, 0.9].flatMap((rate) => [
    [rate, 60, 10],
    [rate, 400, 10],
    [rate, 400, 40],
  ]),
)(
  'with a rule that is wrong one time in five, the interval covers a rate of %d over %d traces, with samples of %d, 93%% of the time',
  (truth, traces, size) => {
    const random = randomFrom(7)
    let covered = 0
    for (let trial = 0; trial < 1000; trial++) {
      const drawn = [0, 0]
      const scans = Array.from({ length: traces }, () => {
        const isReal = random() < truth
        const isFlagged = Number(isReal !== random() < 0.2)
        return drawn[isFlagged]++ < size
          ? scan(isFlagged, isReal ? 'confirmed' : 'dismissed')
          : scan(isFlagged)
      })
      const [low, high] = rateOf(countsOf(scans)).interval
      covered += Number(low <= 100 * truth && 100 * truth <= high)
    }
    expect(covered).toBeGreaterThanOrEqual(930)
  },
)

test('a sample corrects for false flags and for misses', () => {
  const flagged = [
    ...times(8, scan(1, 'confirmed')),
    ...times(2, scan(1, 'dismissed')),
    ...times(10, scan(1)),
  ]
  const others = [scan(0, 'confirmed'), ...times(9, scan(0, 'dismissed')), ...times(70, scan(0))]
  expect(rateOf(countsOf([...flagged, ...others]))).toMatchObject({
    corrected: true,
    rate: 24,
    precision: 80,
    recall: (100 * 16) / 24,
  })
})

test('decisions that were picked by hand, or that newer traces have overtaken, correct nothing', () => {
  const others = times(5, scan(0, 'dismissed'))
  expect(rateOf(countsOf([scan(1, 'confirmed', false), scan(1), ...others])).corrected).toBe(false)
  expect(rateOf(countsOf([scan(1), scan(1, 'confirmed'), ...others])).corrected).toBe(false)
})
