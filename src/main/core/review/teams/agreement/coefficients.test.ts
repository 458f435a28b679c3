import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { addTo, cohensKappa, emptyConfusion, krippendorffsAlpha } from './coefficients.ts'

const table = (text) => text.split(';').map((row) => row.trim().split(' ').map(Number))

test.each([
  ['20 5; 10 15', 0.4],
  ['45 15; 25 15', 0.130435],
  ['25 35; 5 35', 0.259259],
  ['10 3 1; 2 12 4; 0 3 15', 0.605583],
  ['90 5; 5 0', -0.052632],
])('kappa of %s is %f', (counts, kappa) => {
  expect(cohensKappa(table(counts))).toBeCloseTo(kappa, 6)
})

test("alpha matches Krippendorff's own example, with its missing ratings", () => {
  const observers = ['123321412...', '1233224125.3', '.3332342251.', '12332441251.']
  const units = Array.from({ length: 12 }, (_, unit) =>
    observers.flatMap((ratings) => (ratings[unit] === '.' ? [] : Number(ratings[unit]) - 1)),
  )
  const { nominal, ordinal } = krippendorffsAlpha(units, 5)
  expect(nominal).toBeCloseTo(0.743421, 6)
  expect(ordinal).toBeCloseTo(0.815388, 6)
})

test('with no shared item, or only one outcome, both are undefined and not 0 or 1', () => {
  expect([cohensKappa(table('0 0; 0 0')), cohensKappa(table('7 0; 0 0'))]).toEqual([null, null])
  for (const units of [[], table('0; 1'), table('2 2; 2 2 2; 1')])
    expect(krippendorffsAlpha(units, 4)).toEqual({ nominal: null, ordinal: null })
})

test('for two raters, alpha is Scott’s pi with its small-sample correction, and kappa is symmetric', async () => {
  const rating = fc.integer({ min: 0, max: 3 })
  await fc.assert(
    fc.property(fc.array(fc.tuple(rating, rating), { minLength: 1 }), (pairs) => {
      const [matrix, mirrored] = [emptyConfusion(4), emptyConfusion(4)]
      for (const [a, b] of pairs) {
        addTo(matrix, a, b)
        addTo(mirrored, b, a)
      }
      expect(cohensKappa(matrix)).toBe(cohensKappa(mirrored))
      const all = pairs.flat()
      const chance = [0, 1, 2, 3].reduce(
        (p, c) => p + (all.filter((r) => r === c).length / all.length) ** 2,
        0,
      )
      const differing = pairs.filter(([a, b]) => a !== b).length / pairs.length
      const { nominal } = krippendorffsAlpha(pairs, 4)
      if (chance === 1) expect(nominal).toBeNull()
      else expect(nominal).toBeCloseTo(1 - ((1 - 1 / all.length) * differing) / (1 - chance), 9)
    }),
    { seed: 6 },
  )
})
