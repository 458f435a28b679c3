import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { allOf, detectableGap, tasksToDetect, welchAbove } from '#core/lib/statistics/statistics.ts'
import { powerSentence, showRank } from '#shared/text/comparison.ts'
import { cautions, readout } from '#shared/text/readout.ts'
import { boardOf, row, seededRandom, times } from '#test/boards.ts'
import { poweredMean } from './corrected.ts'

const REVIEWED = [
  [1, 1, 27],
  [1, 0, 3],
  [0, 1, 6],
  [0, 0, 14],
].flatMap(([truth, judged, count]) => times(count, () => [truth, judged]))
const UNREVIEWED = times(500, (index) => Number(index < 350))

describe('the worked values', () => {
  test('the gap that a suite can detect, and the tasks that a gap needs', () => {
    expect(tasksToDetect(1 / 9, 0.03)).toBe(969)
    const gap = (tasks: number, repeats: number) => detectableGap(1 / 9 + 2 / 6 / repeats, tasks)
    expect([gap(198, 1), gap(198, 10)]).toEqual([0.132733, 0.07567].map((each) => expect.closeTo(each, 5)))
    expect([gap(20, 1), gap(20, 3), gap(12, 1), gap(12, 3)].map((each) => each.toFixed(4))).toEqual([
      '0.4176',
      '0.2953',
      '0.5392',
      '0.3812',
    ])
  })

  test.each([
    [10, 3, 1, 0.3, 0.3],
    [10, 3, 2, 0.533333, 0.066667],
    [10, 3, 5, 0.916667, 0],
    [8, 6, 4, 1, 0.214286],
    [200, 10, 10, 0.408548, 4.454e-17],
  ])('pass@k and pass^k of %i trials with %i passes, at k = %i', (trials, passes, k, any, all) => {
    expect(1 - allOf(trials, trials - passes, k)).toBeCloseTo(any, 5)
    expect(allOf(trials, passes, k).toPrecision(4)).toBe(all.toPrecision(4))
  })

  test.each([
    [0, 0, 0.6, 0.069282],
    [1, 1, 0.64, 0.062833],
    [undefined, 0.618002, 0.62472, 0.05581],
  ])('the prediction-powered mean with the weight %s', (given, ...expected) => {
    const { weight, estimate, error } = poweredMean(REVIEWED, UNREVIEWED, given)
    expect([weight, estimate, error]).toEqual(expected.map((each) => expect.closeTo(each, 5)))
  })

  test("Welch's test, where equal sizes and spreads make it Student's", () => {
    // Two samples of two, with t = 4.302653, the 97.5% point at 2 degrees of freedom.
    const shift = 4.302653 * Math.SQRT2
    expect([
      welchAbove([shift - 1, shift + 1], [-1, 1]),
      welchAbove([-1, 1], [shift - 1, shift + 1]),
    ]).toEqual([0.025, 0.975].map((each) => expect.closeTo(each, 5)))
  })
})

test('reliability and cost are counted for each model, and what is unknown stays so', () => {
  const facts = { provider: 'local', class: 'small', costUsd: 0.3, latencyMs: 20, metFailure: 1, run: 1 }
  const rows = [
    ...[100, 100, 0].map((score) =>
      row('a', 1, score, { ...facts, modelVersion: 'a-1', outcome: 'partial' }),
    ),
    ...[0, 0, 0].map((score) => row('a', 2, score, { ...facts, modelVersion: 'a-2', metFailure: 0 })),
    row('b', 1, 0),
  ]
  const labels = new Map(
    [1, 2, 3, 4].map((task) => [
      task,
      { split: 'public', difficulty: ['hard', 'easy'][task - 1] ?? null, category: null, domain: null },
    ]),
  )
  const { models, breakdowns } = boardOf(rows, { labels })
  expect(models[0]).toMatchObject({
    ...{
      classes: ['small'],
      providers: ['local'],
      versions: ['a-1', 'a-2'],
      coverage: 50,
      latencySamples: 6,
      outcomes: { partial: 3, accepted: 0 },
    },
    ...{ recovery: expect.closeTo(66.667, 2), recoverySamples: 3, costPerPassUsd: expect.closeTo(0.9) },
    passAtK: [{ k: 1 }, { k: 2, any: 50, all: expect.closeTo(16.667, 2) }, { k: 3, any: 50, all: 0 }],
  })
  expect(models[1]).toMatchObject({
    versions: [],
    costIndex: null,
    costPerPassUsd: null,
    recovery: null,
    passAtK: [{ k: 1 }],
    corrected: [],
  })
  expect(breakdowns.map(({ value, tasks, models: [a, b] }) => [value, tasks, a.tasks, b.score])).toEqual([
    ['public', 2, 2, 0],
    ['easy', 1, 1, null],
    ['hard', 1, 1, 0],
  ])
})

test("models that can't be told apart share a rank, and the suite says what it could detect", () => {
  const passing = { a: 30, b: 28, c: 5 }
  const leaderboard = boardOf(
    Object.entries(passing).flatMap(([model, count]) =>
      times(40, (task) => row(model, task, task < count ? 100 : 0)),
    ),
  )
  expect(leaderboard.models.map((each) => showRank(each, leaderboard.models))).toEqual(['1=', '1=', '3'])
  // The neighbours differ on 2 and on 23 of 40 tasks: variances of 487.2 and 2,506.4.
  expect(powerSentence(leaderboard.power)).toBe(
    'With 40 shared tasks, this suite can detect a gap of about 17.1 points between neighbours. A gap of 10 points would take 118 tasks; 5 points would take 470 tasks; 2 points would take 2,938 tasks.',
  )
  expect(boardOf([row('a', 1, 100), row('b', 1, 100)]).power).toBeNull()
})

test('a winner never shares the rank of a model that it beat, and equal scores keep one order whatever the sums leave', () => {
  // The preview beats only the winner, on the few tasks that it ran.
  const uneven = [
    ...times(10, (task) => row('preview', task, 100)),
    ...times(60, (task) => row('winner', task, task < 10 ? 0 : 100)),
    ...times(50, (task) => row('loser', task + 10, task < 30 ? 100 : 0)),
  ]
  expect(boardOf(uneven).models.map(({ model, rank }) => `${rank} ${model}`)).toEqual([
    '1 preview',
    '2 winner',
    '3 loser',
  ])
  const scores = { a: [0.3, 0.2, 0.1], b: [0.1, 0.2, 0.3] }
  const tied = boardOf(
    Object.entries(scores).flatMap(([model, all]) => all.map((score, task) => row(model, task, score))),
  )
  expect(readout(tied)).toMatch(/^a shares the highest score/)
})

test('a model that shines only on public tasks is flagged, and harder holdouts alone flag nobody', () => {
  const labels = new Map(times(20, (task) => [task, { split: task < 8 ? 'public' : 'holdout' }]))
  const board = (boost: number) =>
    boardOf(
      ['a', 'b', 'c'].flatMap((model, index) =>
        times(20, (task) =>
          row(model, task, (task < 8 ? 60 + (index === 0 ? boost : 0) : 20) + ((task * (index + 3)) % 7)),
        ),
      ),
      { labels },
    )
  expect(board(30).publicGaps.map(({ flagged }) => flagged)).toEqual([true, false, false])
  expect(cautions(board(30)).join()).toMatch(/a does (29|30)\.\d points better on public tasks/)
  expect(board(0).publicGaps.map(({ flagged }) => flagged)).toEqual([false, false, false])
})

test('a random sample of reviews corrects the judge, and too small a one does not', () => {
  const judged = [...REVIEWED, ...UNREVIEWED.map((each) => [null, each])]
  const rows = judged.map(([sampledPass, judgedPass], task) =>
    row('a', task, judgedPass * 100, { judgedPass, sampledPass }),
  )
  expect(boardOf(rows).models[0].corrected).toMatchObject([
    {
      of: 'pass rate',
      estimate: expect.closeTo(62.472, 2),
      interval: [expect.closeTo(51.533, 2), expect.closeTo(73.411, 2)],
      tasks: 550,
      reviewedTasks: 50,
    },
  ])
  expect(boardOf(rows.slice(46)).models[0].corrected).toEqual([])
})

describe('in a seeded simulation, intervals cover close to 95%', () => {
  const random = seededRandom(7)
  // Each task has a chance of its own, from 0.2 to 1, so its repeats are correlated. Every true mean is 60.
  const trials = {
    'single passes': (chance: number) => [random() < chance ? 100 : 0],
    'three repeats': (chance: number) => times(3, () => (random() < chance ? 100 : 0)),
    'graded scores': (chance: number) => [100 * chance ** 2 + 100 * (chance - chance ** 2) * 2 * random()],
  }

  test.each([20, 200].flatMap((tasks) => Object.keys(trials).map((kind) => [tasks, kind])))(
    'at %i tasks with %s',
    (tasks, kind) => {
      const rounds = tasks === 20 ? 1500 : 600
      const covered = { score: 0, difference: 0 }
      for (let round = 0; round < rounds; round++) {
        const rows = times(tasks, (task) => {
          const chance = 0.2 + 0.8 * random()
          return ['a', 'b'].flatMap((model) => trials[kind](chance).map((score) => row(model, task, score)))
        })
        const { models, pairs } = boardOf(rows.flat())
        const [low, high] = models.find(({ model }) => model === 'a').interval
        covered.score += Number(low <= 60 && 60 <= high)
        covered.difference += Number(pairs[0].interval[0] <= 0 && 0 <= pairs[0].interval[1])
      }
      for (const count of Object.values(covered)) expect(Math.abs(count / rounds - 0.95)).toBeLessThan(0.03)
    },
  )
})

test('pass^k never exceeds the pass rate, nor that pass@k', async () => {
  const tasks = fc.array(fc.array(fc.boolean(), { minLength: 4, maxLength: 4 }), {
    minLength: 1,
    maxLength: 10,
  })
  await fc.assert(
    fc.property(tasks, (all) => {
      const [{ passAtK, passRate }] = boardOf(
        all.flatMap((trials, task) => trials.map((passed) => row('a', task, passed ? 100 : 0))),
      ).models
      return passAtK.every(({ any, all: every }) => every <= passRate + 1e-9 && passRate <= any + 1e-9)
    }),
    { seed: 7 },
  )
})

// From ppi-python 0.2.3 on the same data: `ppi_mean_pointestimate`, and `ppi_mean_ci` with an alpha of 0.05.
test.each([
  [1, 20, 200, 0.9, 71.163225, 60.632061, 81.694388],
  [2, 60, 40, 0.7, 58.446406, 46.432095, 70.460717],
  [3, 8, 500, 0.95, 63.599956, 55.955558, 71.244354],
  [4, 100, 100, 0.5, 47.181344, 37.435422, 56.927266],
  [5, 30, 300, 0.1, 30.0, 13.601765, 46.398235],
])(
  'the estimate matches ppi-python, with seed %i, %i reviewed and %i not',
  (seed, reviewed, rest, agreement, ...expected) => {
    const random = seededRandom(seed * 7919)
    const rows = times(reviewed + rest, (task) => {
      const passed = random() < 0.6
      const accepted = random() < agreement === passed
      const review = { sampledPass: Number(accepted), review: accepted ? 'accepted' : 'rejected' }
      return row('a', task, passed ? 100 : 0, task < reviewed ? review : {})
    })
    const [{ estimate, interval }] = boardOf(rows).models[0].corrected
    expect([estimate, ...interval]).toEqual(expected.map((each) => expect.closeTo(Math.min(100, each), 5)))
  },
)

test("where nothing else scores the traces, the estimate is the sample's own rate", () => {
  const rows = times(40, (task) => row('a', task, null, task < 8 ? { sampledPass: Number(task < 6) } : {}))
  expect(boardOf(rows).models[0].corrected).toMatchObject([
    { byJudge: null, estimate: 75, tasks: 40, reviewedTasks: 8 },
  ])
})
