import { describe, expect, test } from 'vitest'
import { readThresholds } from '#shared/model/controls.ts'
import { GIVE_UP } from '#test/suites.ts'
import { modelScores } from '../controls/ranking.ts'
import { failuresAgree, flaky } from './answers.ts'
import { findCliff } from './cliff.ts'
import { budget, determinism, discrimination, reproducibility, seal, specificity } from './factors.ts'
import { ceiling, labelsOutOfOrder, mislabelled, nonePass, providerErrors } from './findings.ts'
import { assess } from './verdict.ts'

const { thresholds } = readThresholds()
const trace = (model, score, more = {}) => ({
  ...{ task: 'task', model, score, passed: score === null ? null : score === 100, status: 'completed' },
  ...{ provider: null, inputTokens: null, outputTokens: null, cutOff: false, ...more },
})
const passing = (passes, of) => Array.from({ length: of }, (_, n) => trace(`m${n}`, n < passes ? 100 : 0))
const pins = { model: 'local/small', revision: null, seed: 777, temperature: 0, tokenBudget: 300 }
const packet = { ...GIVE_UP, pins }

describe('factors', () => {
  const measures = (traces) => ({
    determinism: determinism(packet, {}),
    discrimination: discrimination(traces, 0.22),
    seal: seal(packet, 0),
    specificity: specificity(packet, {}),
    reproducibility: reproducibility(packet, false),
    budget: budget(packet, traces),
  })

  test('add up by their weights, as worked by hand', () => {
    const audit = assess(
      measures([trace('a', 60, { outputTokens: 300 }), trace('b', 82, { outputTokens: 500 })]),
      [],
    )
    const expected = [700 / 9, 50, 90, 600 / 9, 75, 75]
    for (const [index, { score }] of Object.values(audit.factors).entries())
      expect(score).toBeCloseTo(expected[index], 6)
    expect(audit.quality).toBeCloseTo(71.588889, 5)
    expect(audit).toMatchObject({ measured: 100, weakest: 'discrimination' })
    expect(audit.verdict).toBe('A usable task: quality 71.6 on 6 of 6 factors, weakest in discrimination.')
  })

  test('that are unknown are left out, and not taken for zero', () => {
    const audit = assess(measures([trace('a', 60)]), [])
    expect([audit.factors.discrimination.score, audit.factors.budget.score]).toEqual([null, null])
    expect(audit.quality).toBeCloseTo((26 * (700 / 9) + 18 * 90 + 16 * (600 / 9) + 10 * 75) / 70, 6)
    expect(audit).toMatchObject({ measured: 70, weakest: 'specificity' })
    expect(determinism({}, {}).score).toBeNull()
  })

  test("discrimination is of the models' means, and stops at the target", () => {
    expect(discrimination([trace('a', 0), trace('a', 100), trace('b', 50)], 0.22).score).toBe(0)
    expect(discrimination([trace('a', 0), trace('b', 100)], 0.22).score).toBe(100)
  })

  test('reproducibility says when a hosted model has no public revision', () => {
    expect(reproducibility(packet, true).reason).toContain('is hosted and has no public revision')
    expect(reproducibility(packet, false).reason).toBe('Not pinned: revision.')
    expect(reproducibility({ pins: { ...pins, revision: 'abc' } }, true).score).toBe(100)
  })

  test('answers that the budget cut off count against it', () => {
    const whole = trace('a', 100, { outputTokens: 100 })
    expect(budget(packet, [whole]).score).toBe(100)
    expect(budget(packet, [whole, trace('b', 0, { outputTokens: 300, cutOff: true })]).score).toBe(50)
  })
})

describe('findings', () => {
  test.each([
    ['easy', 1, 1],
    ['Easy', 0, 1],
    ['easy', 2, 0],
    ['hard', 9, 1],
    ['hard', 8, 0],
    ['medium', 0, 0],
  ])('%s with %i of 10 passed gives %i mislabelled', (label, passes, found) => {
    expect(mislabelled(label, [...passing(passes, 10), trace('late', null)], thresholds)).toHaveLength(found)
  })

  test('labels are out of order when a harder level passes more often', () => {
    const levels = (easy, hard) => [
      { difficulty: 'easy', traces: passing(easy, 4) },
      { difficulty: 'hard', traces: passing(hard, 4) },
    ]
    expect(labelsOutOfOrder(levels(2, 3))[0].message).toContain('50.0% on easy, 75.0% on hard')
    expect(labelsOutOfOrder(levels(2, 2))).toEqual([])
  })

  test("a ceiling takes the suite's leading and middle models, not the task's best", () => {
    const ranking = modelScores([trace('a', 90), trace('b', 50), trace('c', 10)])
    expect(ceiling([trace('a', 100), trace('b', 95), trace('c', 0)], ranking, thresholds)).toHaveLength(1)
    expect(ceiling([trace('a', 0), trace('b', 100), trace('c', 100)], ranking, thresholds)).toEqual([])
  })

  const answered = (...rows) =>
    rows.map(([model, answer, passed, version = 1]) => ({ model, answer, passed, version }))

  test('a task is flaky when one answer is graded both ways by the same checks, and not when answers differ', () => {
    expect(flaky(answered(['a', '4', true], ['b', '4', false]))).toHaveLength(1)
    expect(flaky(answered(['a', '4', true], ['a', '5', false], ['a', '4', false, 2]))).toEqual([])
  })

  test('failures agree when most are one answer, from more than one model', () => {
    const agreeing = answered(
      ['a', 'Bergen', false],
      ['b', '**bergen**.', false],
      ['b', 'Bergen', false],
      ['c', 'Bodø', false],
    )
    expect(failuresAgree(agreeing)[0].message).toMatch(/^3 of 4 failing answers are the same, from 2 models/)
    expect(failuresAgree(agreeing.map((each) => ({ ...each, model: 'a' })))).toEqual([])
    expect(failuresAgree([...agreeing, ...answered(['c', 'Oslo', false], ['c', 'Alta', false])])).toEqual([])
  })

  test('no model passes only once two have tried', () => {
    expect(nonePass([trace('a', 0), trace('b', 0), trace('c', null)])[0].message).toMatch(/^None of 2 models/)
    expect(nonePass([trace('a', 0), trace('a', 0)])).toEqual([])
    expect(nonePass([trace('a', 0), trace('b', 100)])).toEqual([])
  })

  test('errors are gathered on a provider only when it has more than its share', () => {
    const on = (provider, errors, of) =>
      Array.from({ length: of }, (_, n) =>
        trace('m', null, { provider, status: n < errors ? 'error' : 'completed' }),
      )
    expect(providerErrors([...on('p', 3, 5), ...on('q', 0, 5)])[0].message).toMatch(/^3 of 3 .* on p,/)
    expect(providerErrors([...on('p', 3, 5), ...on('q', 3, 5)])).toEqual([])
    expect(providerErrors([...on('p', 9, 90), ...on('q', 1, 10)])).toEqual([])
    expect(providerErrors(on('p', 3, 5))).toEqual([])
  })

  describe('a cliff', () => {
    const phases = [
      { id: 'basics', scopes: [{ name: 'plain', feedback: { input: '1', expected: '2' } }] },
      { id: 'edges', scopes: [{ name: 'unicode', feedback: { hint: 'Think.' } }, { name: 'empty' }] },
    ]
    const stop = (model, phase, ...scopes) => ({
      model,
      result: { phase, violations: scopes.map((scope) => ({ phase, scope })) },
    })
    const stuck = [
      stop('a', 'edges', 'empty', 'unicode'),
      stop('b', 'edges', 'unicode'),
      stop('c', 'edges', 'unicode'),
    ]

    test('names the phase and the scope, and says whether its feedback has an example', () => {
      const cliff = findCliff(phases, [...stuck, stop('d', 'edges')], 75)
      expect(cliff.message).toBe(
        '3 of 4 models stop in phase 2 of 2 (edges). The scope unicode stops 3 of them, and its feedback has no example.',
      )
      expect(cliff.masked).not.toMatch(/edges|unicode/)
      const early = [stop('a', 'basics', 'plain'), stop('b', 'basics', 'plain')]
      expect(findCliff(phases, early, 75).message).toContain('has an example')
    })

    test('is not found where models get through or stop in different phases', () => {
      expect(findCliff(phases, [...stuck, stop('a', 'edges')], 75)).toBeNull()
      expect(findCliff(phases, [stop('a', 'edges'), stop('b', 'edges')], 75)).toBeNull()
      expect(findCliff(phases, [stuck[0], stop('b', 'basics', 'plain')], 75)).toBeNull()
    })
  })
})
