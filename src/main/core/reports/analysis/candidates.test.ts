import { describe, expect, test } from 'vitest'
import { boardOf, errored, row } from '#test/boards.ts'

const on = (day) => ({ attemptedAt: Date.UTC(2026, 2, day) })
const scores = (rows, options?) =>
  Object.fromEntries(boardOf(rows, options).models.map(({ model, score }) => [model, score]))

describe('candidates', () => {
  const [v1, v2] = [row('m', 1, 100, { modelVersion: 'v1' }), row('m', 1, 0, { modelVersion: 'v2' })]
  const unstated = row('m', 1, 50)

  test.each([
    ['two versions are never averaged', [v1, v2], { 'm (v1)': 100, 'm (v2)': 0 }],
    ['a trace without a version joins the only one', [v1, unstated], { m: 75 }],
    [
      'among several it stands apart',
      [v1, v2, unstated],
      { 'm (v1)': 100, 'm (v2)': 0, 'm (version not stated)': 50 },
    ],
    ['one run is one candidate', [v1, v2, unstated].map((each) => ({ ...each, run: 1 })), { m: 50 }],
    [
      'it names every version that it met',
      [
        { ...v1, run: 1 },
        { ...v2, run: 1 },
        { ...v2, run: 2 },
      ],
      { 'm (v1 and v2)': 50, 'm (v2)': 0 },
    ],
    [
      'settings tell them apart',
      [
        { ...v1, settings: 'effort high' },
        { ...v1, score: 0, settings: 'effort low' },
      ],
      { 'm (effort high)': 100, 'm (effort low)': 0 },
    ],
    [
      "and so does an agent's version",
      [
        { ...v1, agent: '1.0' },
        { ...v1, score: 0, agent: '2.0' },
      ],
      { 'm (agent 1.0)': 100, 'm (agent 2.0)': 0 },
    ],
    [
      'a name that is taken is not shared',
      [v1, v2, row('m (v1)', 1, 20)],
      { 'm (v1)': 20, 'm (v1) 2': 100, 'm (v2)': 0 },
    ],
  ])('%s', (_, rows, expected) => {
    expect(scores(rows)).toEqual(expected)
  })

  test('a candidate keeps its plain name where the comparison holds no other', () => {
    expect(scores([v1, v2], { only: { models: ['m (v2)'] } })).toEqual({ m: 0 })
  })

  test.each([
    [
      'by date, whatever the versions are called',
      [
        { ...v1, ...on(9) },
        { ...v2, ...on(1) },
      ],
      ['m (v2)'],
    ],
    [
      'not while two without an order are both in use',
      [
        { ...v1, ...on(1) },
        { ...v2, modelVersion: 'fast', ...on(2) },
        { ...v1, ...on(3) },
      ],
      [],
    ],
    ['by a rollover', [{ ...v1, period: 1 }, v2], ['m (v2)']],
    ['and otherwise by its number', [v2, v1], ['m (v1)']],
  ])('a version is replaced %s', (_, rows, replaced) => {
    expect(
      boardOf(rows)
        .models.filter((each) => each.replaced)
        .map(({ model }) => model),
    ).toEqual(replaced)
  })
})

describe('an error', () => {
  const error = (more) => errored(row('m', 1, null, more))
  const other = row('m', 2, 100)

  test.each([
    [
      'is replaced by a rerun of its seed',
      [error({ runSeed: 1, ...on(1) }), row('m', 1, 100, { runSeed: 1, ...on(2) })],
      0,
    ],
    [
      'is not replaced by another seed',
      [error({ runSeed: 1, ...on(1) }), row('m', 1, 100, { runSeed: 2, ...on(2) })],
      1,
    ],
    [
      'is not replaced by an older result',
      [error({ runSeed: 1, ...on(2) }), row('m', 1, 100, { runSeed: 1, ...on(1) })],
      1,
    ],
    [
      'is one missing result however often it recurs',
      [error({ runSeed: 1, ...on(1) }), error({ runSeed: 1, ...on(2) })],
      1,
    ],
    [
      'without a seed is replaced by a later result that completes its task',
      [error(on(1)), row('m', 1, 100, on(2)), other],
      0,
    ],
    [
      'without a seed is not replaced by one of its fellow attempts',
      [error(on(1)), row('m', 1, 100, on(2)), other, other],
      1,
    ],
  ])('%s', (_, rows, missing) => {
    expect(boardOf(rows).models[0].missing).toBe(missing)
  })
})

test('after a rollover, new traces of a task replace the earlier ones, whichever arrived first', () => {
  const [old, fresh] = [row('m', 1, 100, on(1)), row('m', 1, 0, { ...on(9), period: 1, datedPeriod: 1 })]
  expect(scores([old, fresh, row('m', 2, 100)])).toEqual({ m: 50 })
  expect(scores([fresh, { ...old, period: 1 }])).toEqual({ m: 0 })
  expect(boardOf([old, errored(fresh)]).models[0]).toMatchObject({ score: null, missing: 1 })
})

test('a result dated at the very start of 1970 does not make up for a later fault', () => {
  const rows = [
    row('m', 1, 100),
    row('m', 2, 100, { attemptedAt: 0, file: 1 }),
    errored(row('m', 2, 0, { ...on(1), file: 2 })),
  ]
  expect(boardOf(rows).models[0].errors).toBe(1)
})
