import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { hasSpread, pairedT, weakestPairedT } from '#core/lib/statistics/statistics.ts'
import { countOf } from '#shared/model/counting.ts'
import { showRank } from '#shared/text/comparison.ts'
import { pairVerdict } from '#shared/text/readout.ts'
import { boardOf, errored, row, seededRandom, times } from '#test/boards.ts'
import { boundsOf } from './bounds.ts'
import { decidePairs } from './decide.ts'

const passing = (model, passes, tasks, more = {}) =>
  times(tasks, (task) => row(model, task, task < passes ? 100 : 0, more))
const own = ({ models }, name) => models.find(({ model }) => model === name)
const LIFTS = { none: 0, 'not-ready': 0, pilot: 1, recommended: 2 }

test.each([
  ['32 of 40', passing('a', 32, 40), 'recommended', null],
  ['31 of 40', passing('a', 31, 40), 'pilot', 'score'],
  ['24 of 40', passing('a', 24, 40), 'pilot', 'score'],
  ['23 of 40', passing('a', 23, 40), 'not-ready', 'score'],
  ['8 of 10, whose interval reaches under 60', passing('a', 8, 10), 'pilot', 'interval'],
  ['9 of 9', passing('a', 9, 9), 'none', 'few-tasks'],
  [
    '11 of 20 with 9 errors',
    passing('a', 11, 20).map((each) => (each.score ? each : errored(each))),
    'none',
    'missing',
  ],
  [
    'about 85 on each of 10, where nothing defines a pass',
    times(10, (task) => row('a', task, 83 + (task % 5))),
    'recommended',
    null,
  ],
  [
    'the same, where a pass needs more',
    times(10, (task) => row('a', task, 83 + (task % 5), { passDefined: true })),
    'not-ready',
    'pass-rate',
  ],
  [
    '40 of 40 but for tampering on one',
    [...passing('a', 39, 39), row('a', 39, 100, { finding: 'confirmed' })],
    'pilot',
    'tampering',
  ],
])('%s', (_, rows, verdict, limitedBy) => {
  expect(boardOf(rows).models[0]).toMatchObject({ verdict, limitedBy })
})

test.each([
  [
    'the cheapest of a tie',
    [passing('a', 36, 40, { costUsd: 2 }), passing('b', 35, 40, { costUsd: 1 })],
    'b',
  ],
  ['the highest where a price is unknown', [passing('a', 36, 40), passing('b', 35, 40, { costUsd: 1 })], 'a'],
  [
    'never a cheaper one of a lower rank',
    [passing('a', 40, 40, { costUsd: 2 }), passing('b', 33, 40, { costUsd: 1 })],
    'a',
  ],
  [
    'never a cheaper one with a lower verdict',
    [passing('a', 32, 40, { costUsd: 2 }), passing('b', 31, 40, { costUsd: 1 })],
    'a',
  ],
  [
    'not one that tried few tasks',
    [passing('a', 12, 12, { costUsd: 1 }), passing('b', 28, 40, { costUsd: 2 })],
    'b',
  ],
  [
    'not a scripted one beside a real one',
    [passing('a', 40, 40, { synthetic: true }), passing('b', 10, 40)],
    null,
  ],
  ['nobody that is not ready', [passing('a', 20, 40)], null],
])('the first choice is %s', (_, rows, choice) => {
  expect(boardOf(rows.flat()).choice).toBe(choice)
})

describe('a pair', () => {
  test('is not decided where its missing attempts could undo that', () => {
    const loser = passing('b', 10, 30)
    const withErrors = (count) => loser.map((each, task) => (task >= 30 - count ? errored(each) : each))
    const pairOf = (rows) =>
      boardOf([...times(30, (task) => row('a', task, task < 20 ? 100 : 0)), ...rows]).pairs[0]
    expect(pairOf(withErrors(1))).toMatchObject({ decided: true, doubt: null })
    expect(pairOf(withErrors(4))).toMatchObject({
      decided: false,
      doubt: 'missing',
      correctedP: expect.closeTo(0.002, 3),
    })
  })

  test('is not decided by uneven review alone', () => {
    const rejected = passing('b', 20, 20, { review: 'rejected' })
    expect(boardOf([...passing('a', 20, 20), ...rejected]).pairs[0]).toMatchObject({
      decided: false,
      doubt: 'uneven-review',
    })
    expect(boardOf([...passing('a', 20, 20, { review: 'accepted' }), ...rejected]).pairs[0].decided).toBe(
      true,
    )
  })

  test('is not decided on under 10 shared tasks', () => {
    const board = (tasks) => boardOf([...passing('a', tasks, tasks), ...passing('b', 0, tasks)])
    expect([9, 10].map((tasks) => board(tasks).pairs[0].decided)).toEqual([false, true])
  })

  test('shows the p that decides, beside ranks that overlap', () => {
    const { models, pairs } = boardOf([
      ...passing('a', 30, 30),
      ...passing('b', 24, 30),
      ...passing('c', 18, 30),
    ])
    expect(pairs.map((pair) => pairVerdict(pair))).toEqual([
      "Can't be told apart (corrected p = 0.063)",
      'a is better (corrected p = 0.001)',
      "Can't be told apart (corrected p = 0.063)",
    ])
    expect(models.map((each) => showRank(each, models))).toEqual(['1–2', '1–3', '2–3'])
  })

  test('no outcome within the ranges gives a higher p than the weakest', () => {
    const range = fc.tuple(
      fc.integer({ min: -20, max: 40 }),
      fc.constantFrom(0, 0, 33, 100),
      fc.constantFrom(0, 0.3, 1),
    )
    fc.assert(
      fc.property(fc.array(range, { minLength: 10, maxLength: 14 }), (ranges) => {
        const outcome = ranges.map(([low, width, share]) => low + width * share)
        fc.pre(hasSpread(outcome))
        return pairedT(outcome) <= weakestPairedT(ranges.map(([low, width]) => [low, low + width])) + 1e-9
      }),
      { numRuns: 2000 },
    )
  })
})

describe('in any suite', () => {
  // Mostly high scores, so that many of the suites lie near a threshold.
  const attempt = fc.record({
    score: fc.oneof({ arbitrary: fc.constant(100), weight: 12 }, fc.constantFrom(0, 40, 90, 90, null)),
    review: fc.oneof(
      { arbitrary: fc.constant(null), weight: 16 },
      fc.constantFrom('accepted', 'partial', 'disputed'),
    ),
    costUsd: fc.constantFrom(0.1, 0.2, 0.3),
  })
  const attempts = fc.array(fc.array(attempt, { minLength: 1, maxLength: 3 }), {
    minLength: 10,
    maxLength: 16,
  })
  const suites = fc
    .tuple(attempts, attempts, fc.boolean(), fc.constantFrom(100, 90), fc.boolean())
    .map(([a, b, passDefined, top, isSeeded]) =>
      Object.entries({ a, b }).flatMap(([model, tasks]) =>
        tasks.flatMap((own, task) =>
          own.map(({ score, ...more }, seed) =>
            row(model, task, score === 100 ? top : score, {
              ...more,
              passDefined,
              runSeed: isSeeded ? seed : null,
            }),
          ),
        ),
      ),
    )

  test.each([
    ['an error', errored],
    ['a rejection', (trace) => ({ ...trace, review: 'rejected' })],
    ['a fault of the task', (trace) => ({ ...trace, review: 'task-at-fault' })],
  ])('turning results into %s never raises a lower bound or lifts a verdict', (_, spoil) => {
    const seen = new Set()
    fc.assert(
      fc.property(suites, fc.array(fc.nat(), { minLength: 1, maxLength: 3 }), (rows, picks) => {
        const results = rows.filter(
          ({ model, score, review }) => model === 'a' && score !== null && review !== 'disputed',
        )
        const spoilt = new Set(picks.map((pick) => results[pick % results.length]))
        const before = own(boardOf(rows), 'a')
        const after = own(boardOf(rows.map((each) => (spoilt.has(each) ? spoil(each) : each))), 'a')
        seen.add(before.verdict)
        expect(after.bounds[0]).toBeLessThanOrEqual(before.bounds[0] + 1e-9)
        expect(after.passBounds[0]).toBeLessThanOrEqual(before.passBounds[0] + 1e-9)
        expect(LIFTS[after.verdict]).toBeLessThanOrEqual(LIFTS[before.verdict])
      }),
      { numRuns: 600 },
    )
    expect(seen.size).toBe(4)
  })

  test('an error on one of ten equal scores does not narrow the interval into Recommended', () => {
    const rows = times(10, (task) => row('a', task, 90))
    expect([rows, rows.with(0, errored(rows[0]))].map((each) => boardOf(each).models[0].verdict)).toEqual([
      'pilot',
      'none',
    ])
    const repeated = [...rows, ...rows]
    expect(boardOf(repeated.with(0, errored(rows[0]))).models[0].verdict).toBe('pilot')
  })

  test('the order of arrival changes nothing', () => {
    const dressed = suites.map((rows) =>
      rows.map((each, index) => ({
        ...(index % 7 ? each : errored(each)),
        modelVersion: [null, 'v1', 'v2'][each.model === 'a' ? index % 3 : 1],
      })),
    )
    const withShuffle = dressed.chain((rows) =>
      fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })),
    )
    fc.assert(
      fc.property(withShuffle, ([rows, shuffled]) => void expect(boardOf(shuffled)).toEqual(boardOf(rows))),
    )
  })
})

describe('two equal models are declared different in at most 6% of 5,000 suites', () => {
  const random = seededRandom(11)
  const credit = (ease) => 25 * times(4, () => Number(random() < ease)).reduce((sum, each) => sum + each)
  const kinds = {
    'pass or fail': (model, task, ease) => row(model, task, random() < ease ? 100 : 0),
    'partial credit': (model, task, ease) => row(model, task, credit(ease)),
    // One model's calls time out, and mostly where it would have failed.
    'errors on the hard tasks': (model, task, ease) => {
      const trace = row(model, task, credit(ease))
      return model === 'a' && trace.score < 50 && random() < 0.7 ? errored(trace) : trace
    },
  }

  test.each([3, 10, 20, 200].flatMap((tasks) => Object.keys(kinds).map((kind) => [tasks, kind])))(
    'at %i tasks with %s',
    (tasks, kind) => {
      const decided = times(5000, () => {
        const eases = times(tasks, random)
        const rivals = ['a', 'b'].map((model) =>
          rivalOf(
            model,
            eases.map((ease, task) => kinds[kind](model, task, ease)),
          ),
        )
        return decidePairs(rivals)[0].decided
      })
      expect(decided.filter(Boolean).length / 5000).toBeLessThanOrEqual(0.06)
    },
  )
})

/** Only what a pair is decided from, which is several times quicker to work out than a leaderboard. */
function rivalOf(model, traces) {
  let bounds: unknown
  const results = traces
    .filter(({ score }) => score !== null)
    .map(({ task, score }) => [task, { score, trials: 1 }])
  return {
    model,
    results: new Map(results),
    get byTask() {
      bounds ??= new Map(traces.map((trace) => [trace.task, boundsOf([trace], [countOf(trace)])]))
      return bounds
    },
  }
}
