import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { PROVENANCE_FIELDS, readThresholds, THRESHOLD_NAMES, THRESHOLDS } from '#shared/model/controls.ts'
import { attemptsByModel } from '../analysis/results.ts'
import { judgeControls } from './rules.ts'

const NOW = '2026-03-01T00:00:00.000Z'
const task = (id, more = {}) => ({
  ...{ task: id, split: 'holdout', retired: false, leaked: false, replaced: false, unsealed: false },
  ...{ publicSince: null, circulated: false, proposed: false, kept: false, ...more },
})
const trace = (model, score, more = {}) => ({
  ...{
    traceId: `trace-${model}`,
    task: 'secret',
    model,
    status: 'completed',
    score,
    runSeed: 1,
    epoch: null,
  },
  ...{ synthetic: false, earlier: false, lacks: [], ...more },
})
const sample = (publicSince = NOW) => task('sample', { split: 'public', publicSince })

function judge(name, { secret = {}, tasks = [sample()], traces = [trace('a', 40)], controls = {} } = {}) {
  const rows = {
    tasks: [task('secret', secret), ...tasks],
    attempts: [...attemptsByModel(traces).values()].flat(),
    listing: { most: Infinity, idOf: ({ traceId }) => traceId },
  }
  const control = judgeControls(rows, readThresholds(controls).thresholds, NOW).find(
    (each) => each.name === name,
  )
  expect(control.mend === null).toBe(control.met)
  expect(`${control.summary} ${control.mend}`).not.toMatch(/secret|trace-/)
  return control
}

describe('freshness', () => {
  test('holds for 31 days after a task became public, and no longer', () => {
    expect(judge('freshness', { tasks: [sample('2026-01-29T00:00:00.000Z')] }).met).toBe(true)
    const stale = [sample('2026-01-28T00:00:00.000Z')]
    expect(judge('freshness', { tasks: stale })).toMatchObject({ met: false, mend: 'Add a new public task.' })
    expect(judge('freshness', { tasks: stale, controls: { refreshDays: 90 } }).met).toBe(true)
  })

  test('does not apply with no public task, and is unmet with all of them retired, or with a holdout made public and not replaced', () => {
    expect(judge('freshness', { tasks: [] })).toMatchObject({ met: true, applies: false })
    expect(judge('freshness', { tasks: [{ ...sample(), retired: true }] }).met).toBe(false)
    expect(judge('freshness', { secret: { unsealed: true } })).toMatchObject({
      met: false,
      culprits: [{ ids: ['secret'] }],
    })
  })
})

test('leakage is unmet until a leaked task is replaced or retired', () => {
  expect(judge('leakage').met).toBe(true)
  expect(judge('leakage', { secret: { leaked: true } })).toMatchObject({
    met: false,
    culprits: [{ ids: ['secret'] }],
  })
  expect(judge('leakage', { secret: { leaked: true, replaced: true } }).met).toBe(true)
  expect(judge('leakage', { secret: { leaked: true, retired: true } }).met).toBe(true)
})

describe('repeats', () => {
  const seeds = (model, score, each) => each.map((runSeed) => trace(model, score, { runSeed }))

  test.each([
    ['five points from a neighbour', [trace('a', 40), trace('b', 35)], 'Make the 4 missing runs.'],
    ['further from a neighbour', [trace('a', 40), trace('b', 34.9)], null],
    ['five points from a verdict threshold', [trace('a', 85), trace('b', 10)], 'Make the 2 missing runs.'],
    ['close, with three seeds', [...seeds('a', 40, [1, 2, 3]), ...seeds('b', 38, [4, 5, 6])], null],
    ['close, with one seed three times', seeds('a', 60, [7, 7, 7]), 'Make the 2 missing runs.'],
    ['close, with three epochs', [1, 2, 3].map((epoch) => trace('a', 60, { runSeed: null, epoch })), null],
    [
      'close, with an error for a seed',
      [...seeds('a', 60, [1, 2]), trace('a', null, { runSeed: 3, status: 'error' })],
      'Make the 1 missing run.',
    ],
    [
      'close, with repeats not yet scored',
      [trace('a', 60), ...seeds('a', null, [2, 3])],
      'Score the repeats that await a judge or a reviewer.',
    ],
  ])('for a result %s', (_, traces, mend) => {
    expect(judge('repeats', { traces }).mend).toBe(mend)
  })

  test("follows the suite's verdict thresholds", () => {
    expect(judge('repeats', { traces: [trace('a', 85)], controls: { recommendAt: 95 } }).met).toBe(true)
  })
})

describe('retirement', () => {
  const atCeiling = [trace('a', 100), trace('b', 95), trace('c', 10)]

  test('is proposed when the leading and middle models are at the ceiling', () => {
    expect(judge('retirement', { traces: atCeiling })).toMatchObject({
      met: false,
      culprits: [{ what: 'At the ceiling', ids: ['secret'] }],
    })
    expect(judge('retirement', { traces: [trace('a', 100), trace('b', 94), trace('c', 10)] }).met).toBe(true)
    expect(judge('retirement', { traces: [trace('a', 100)] }).met).toBe(true)
  })

  test.each(['circulated', 'leaked', 'proposed'])(
    'is proposed for a %s task, until it is kept or retired',
    (cause) => {
      expect(judge('retirement', { secret: { [cause]: true } }).met).toBe(false)
      for (const answer of ['kept', 'retired'])
        expect(judge('retirement', { secret: { [cause]: true, [answer]: true } }).met).toBe(true)
    },
  )

  test('goes by the traces since the last revision, once there are any', () => {
    const earlier = atCeiling.map((each) => ({ ...each, earlier: true }))
    expect(judge('retirement', { traces: earlier }).met).toBe(false)
    expect(judge('retirement', { traces: [...earlier, trace('a', 94), trace('b', 96)] }).met).toBe(true)
  })
})

describe('provenance', () => {
  test.each(PROVENANCE_FIELDS)('lists the traces that lack %s', (field) => {
    expect(
      judge('provenance', { traces: [trace('a', 40), trace('b', 10, { lacks: [field] })] }),
    ).toMatchObject({
      met: false,
      culprits: [{ what: expect.stringMatching(/^Without [a-z' ]+$/), ids: ['trace-b'] }],
    })
  })

  test('is met by whole traces, and by the share of notes that the suite asks for', () => {
    expect(judge('provenance').met).toBe(true)
    const traces = [trace('a', 40), trace('b', 10, { lacks: ['reviewerNote'] })]
    expect(judge('provenance', { traces, controls: { notedShare: 50 } }).met).toBe(true)
    expect(judge('provenance', { traces, controls: { notedShare: 51 } }).met).toBe(false)
    traces[0].sampled = true
    expect([1, 2].map((sampleSize) => judge('provenance', { traces, controls: { sampleSize } }).met)).toEqual(
      [true, false],
    )
  })
})

test('one synthetic trace, or no score at all, is not a real result', () => {
  expect(judge('real-results').met).toBe(true)
  expect(judge('real-results', { traces: [trace('a', 40), trace('b', 1, { synthetic: true })] }).met).toBe(
    false,
  )
  expect(judge('real-results', { traces: [] }).met).toBe(false)
})

test("any JSON in a suite's controls gives usable thresholds", async () => {
  const keys = fc.oneof(fc.constantFrom(...THRESHOLD_NAMES, 'constructor'), fc.string())
  await fc.assert(
    fc.property(
      fc.dictionary(keys, fc.oneof(fc.jsonValue(), fc.integer({ min: -5, max: 120 }))),
      (controls) => {
        const { thresholds } = readThresholds(controls)
        expect(Object.keys(thresholds)).toEqual(THRESHOLD_NAMES)
        for (const name of THRESHOLD_NAMES) {
          expect(thresholds[name]).toBeGreaterThanOrEqual(THRESHOLDS[name].min)
          expect(thresholds[name]).toBeLessThanOrEqual(THRESHOLDS[name].max)
        }
        expect(thresholds.pilotAt).toBeLessThanOrEqual(thresholds.recommendAt)
      },
    ),
    { seed: 7 },
  )
})
