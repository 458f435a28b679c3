import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  exactSignP,
  holm,
  p95,
  pairedT,
  standardError,
  tInterval,
  wilson,
} from '#core/lib/statistics/statistics.ts'
import { cautions, readout } from '#shared/text/readout.ts'
import { boardOf, errored, row } from '#test/boards.ts'

const near = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits))

describe('the worked values', () => {
  test.each([
    [81, 263, 0.255289, 0.36621],
    [15, 148, 0.062386, 0.160487],
    [0, 20, 0, 0.161125],
    [1, 29, 0.006113, 0.171755],
    [15, 20, 0.531299, 0.888138],
    [9, 12, 0.467695, 0.911058],
  ])("Wilson's interval for %i of %i", (passes, count, ...interval) => {
    expect(wilson(passes / count, count)).toEqual(near(interval))
  })

  test.each([
    [121, 59, 0.00000443],
    [70, 59, 0.378688],
    [80, 59, 0.089452],
    [30, 60, 0.00206],
    [10, 30, 0.002221],
    [10, 10, 1],
    [5, 0, 0.0625],
    [6, 0, 0.03125],
    [0, 0, 1],
  ])("McNemar's p for %i against %i", (wins, losses, p) => {
    expect(exactSignP(wins, losses)).toBeCloseTo(p, 6)
  })

  test('standard errors, t, Holm and P95', () => {
    const [a, b] = ['111110000111', '100110001001'].map((digits) => [...digits].map(Number))
    const differences = a.map((value, index) => value - b[index])
    expect([a, b, differences].map(standardError)).toEqual(near([0.142134, 0.148647, 0.179435]))
    expect(tInterval(differences)).toEqual(near([-1, 1].map((side) => 0.25 + side * 2.200985 * 0.179435)))
    // Shifted until its t is the 97.5% point at 11 degrees of freedom.
    expect(pairedT(differences.map((each) => each - 0.25 + 2.200985 * 0.179435))).toBeCloseTo(0.05, 5)
    expect(holm([0.01, 0.04, 0.03, 0.005])).toEqual(near([0.03, 0.06, 0.06, 0.02]))
    expect([
      p95(Array.from({ length: 20 }, (_, index) => 20 - index)),
      p95([15, 20, 35, 40, 50]),
      p95([]),
    ]).toEqual([19, 50, null])
  })
})

const rows = fc.array(
  fc
    .tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(8), fc.constantFrom(0, 12.5, 50, 100, null))
    .map(([...cells]) => row(...cells)),
  { minLength: 1, maxLength: 60 },
)

describe('the leaderboard', () => {
  test('a task counts once however often it was tried', () => {
    const [standing] = boardOf([row('a', 1, 100), row('a', 1, 100), row('a', 1, 40), row('a', 2, 0)]).models
    expect(standing).toMatchObject({ tasks: 2, traces: 4, score: 40, passRate: expect.closeTo(100 / 3) })
  })

  test('what was not measured is null, and ranks last', () => {
    const board = boardOf([
      row('a', 1, null),
      row('a', 2, null, { status: 'error' }),
      row('b', 1, 0),
      row(null, 1, 100),
    ])
    expect(board.models.map((each) => each.model)).toEqual(['b', 'a'])
    expect(board.models[1]).toMatchObject({
      score: null,
      interval: null,
      passRate: null,
      costIndex: null,
      recovery: null,
      errors: 1,
      unscored: 1,
    })
    expect(board.pairs).toMatchObject([{ p: null, difference: null, decided: false }])
    expect(board.models[1]).toMatchObject({ missing: 2, bounds: [0, 100] })
    expect(cautions(board)).toEqual([
      expect.stringContaining('different tasks'),
      expect.stringContaining('names no model'),
    ])
  })

  test('equal scores are not shown as certainty', () => {
    const { models, pairs } = boardOf([1, 2, 3].flatMap((task) => [row('a', task, 80), row('b', task, 70)]))
    expect(models[0].interval[1] - models[0].interval[0]).toBeGreaterThan(50)
    expect(pairs[0]).toMatchObject({ difference: 10, p: expect.closeTo(0.25), decided: false })
    expect(pairs[0].interval[0]).toBeLessThan(0)
  })

  test('cost index and recovery follow their definitions', () => {
    const { models } = boardOf([
      row('a', 1, 100, { costUsd: 4, metFailure: 1 }),
      row('a', 2, 0, { costUsd: 4, metFailure: 1 }),
      row('a', 3, 100),
      row('b', 1, 50, { costUsd: 1 }),
      row('c', 1, 0),
    ])
    expect(models.map(({ costIndex, recovery }) => [costIndex, recovery])).toEqual([
      [25, 50],
      [100, null],
      [null, null],
    ])
  })

  test('the readout does not crown a model that leads only because its tasks were easier', () => {
    const shared = Array.from({ length: 10 }, (_, task) => [
      row('lucky', task, 0),
      row('sound', task, 100),
      row('sound', 100 + task, 0),
    ])
    const easy = Array.from({ length: 30 }, (_, task) => row('lucky', 200 + task, 100))
    expect(readout(boardOf([...shared.flat(), ...easy]))).toMatch(/^sound leads.*It is ahead of lucky/)
  })

  test('errors change no score, and every interval holds its estimate', async () => {
    await fc.assert(
      fc.property(rows, (traces) => {
        const { models, pairs } = boardOf(traces)
        const withErrors = boardOf([...traces, ...traces.map(errored)])
        expect(withErrors.pairs.map(({ p }) => p).sort()).toEqual(pairs.map(({ p }) => p).sort())
        expect(withErrors.models.map(({ score, passRate }) => [score, passRate]).sort()).toEqual(
          models.map(({ score, passRate }) => [score, passRate]).sort(),
        )
        const estimates = [
          ...models.flatMap((each) => [
            [each.score, each.interval],
            [each.passRate, each.passInterval],
          ]),
          ...pairs.map((pair) => [pair.difference, pair.interval]),
        ]
        for (const [value, interval] of estimates.filter(([value]) => value !== null)) {
          expect(interval[0] <= value && value <= interval[1] && interval[0] < interval[1]).toBe(true)
        }
      }),
    )
  })
})
