import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { previewShare } from '#shared/model/judge-share.ts'
import { tally } from '#shared/model/ledger.ts'
import { ANSWERS, GIVE_UP } from '#test/suites.ts'
import { judgeShareOf } from './judge-share.ts'
import { blankRows, scoreAnswer } from './score-answer.ts'

const ninths = (count) => (count === null ? null : expect.closeTo((100 * count) / 9, 9))

function decide(check, answer) {
  const [{ earned, span }] = scoreAnswer({ checks: [{ weight: 1, ...check }] }, {}, answer).rows
  return [earned === 100, span && answer.slice(span.start, span.end)]
}

test.each([
  ['right', [3, 2, 1, 1, null], [7, 9], ['"escalate"', '5000', '{', 'escalate', undefined]],
  ['nearMiss', [3, 0, 0, 1, null], [4, 6], ['"escalate"', '10', undefined, 'escalate', undefined]],
  ['malformed', [0, 0, 1, 1, null], [2, 4], [undefined, undefined, '{', 'escalate', undefined]],
])('the %s answer gives a ledger that can be checked by hand', (name, earned, range, spans) => {
  const ledger = scoreAnswer(GIVE_UP, {}, ANSWERS[name])
  expect(ledger.rows.map((row) => row.earned)).toEqual(earned.map(ninths))
  expect(ledger.rows.map(({ span }) => span && ANSWERS[name].slice(span.start, span.end))).toEqual(spans)
  expect(tally(ledger)).toEqual({ score: null, passed: null, scoreRange: range.map(ninths) })
})

describe('JSON checks', () => {
  const range = { type: 'number-range', path: 'a.b[1]', min: 5, max: 9 }
  test.each([
    [' {"a": {"b": [0, 5]}}\n', true, '5'],
    ['Take 7.\n```json\n{"a": {"b": [7, 1e1]}}\n```', false, '1e1'],
    ['Here: ```json\r\n{"a": {"b": [0, 9]}, "code": "```x```"}\r\n``` Done.', true, '9'],
    ['```python\n{"a": {"b": [0, 1]}}\n```\n```\n{"a": {"b": [0, 6]}}\n```', true, '6'],
    ['```\n{"a": {"b": [0, 6]}}\n```\nNo, rather:\n```\n{"a": {"b": [0, 2]}}\n```', false, '2'],
    ['Sure: {"a": {"b": [0, 8]}}.', true, '8'],
    ['{"a": {"b": [0, 6]}, "a": {"b": [0, 0]}}', false, '0'],
    ['{"a": {"b": [0, "6"]}}', false, '"6"'],
    ['{"x": {"a": {"b": [0, 6]}}', false, undefined],
    ['[{"a": {"b": [0, 6]}}', false, undefined],
    ['```json\n{"a": {"b": [0, 6]}}\n```\nThat is:\n```\n7\n```', true, '6'],
    ['a.b[1] is 6', false, undefined],
  ])('%j', (answer, met, span) => {
    expect(decide(range, answer)).toEqual([met, span])
  })

  test('the span of any value parses back to that value', () =>
    fc.assert(
      fc.property(
        fc.jsonValue({ maxDepth: 3 }),
        fc.constantFrom(['', ''], ['So:\n```json\n', '\n```\n1']),
        (generated, [before, after]) => {
          const value = JSON.parse(JSON.stringify(generated))
          const [met, span] = decide(
            { type: 'json-equals', path: 'k.1', value },
            before + JSON.stringify({ k: [0, value] }, null, 1) + after,
          )
          expect([met, JSON.parse(span)]).toEqual([true, value])
        },
      ),
    ))

  test('an array of objects set in prose is read as the array', () => {
    expect(decide({ type: 'json-equals', path: '[1].a', value: 2 }, 'So: [{"a": 1}, {"a": 2}].')).toEqual([
      true,
      '2',
    ])
  })

  test("members' order doesn't matter, types do, and a prototype's names are not members", () => {
    expect(decide({ type: 'json-equals', value: { a: 1, b: null } }, '{"b": null, "a": 1.0}')[0]).toBe(true)
    expect(decide({ type: 'json-equals', value: 1 }, '"1"')[0]).toBe(false)
    expect(decide({ type: 'number-range', path: 'length', min: 0 }, '[1]')[0]).toBe(false)
  })

  test('a schema points at the value that breaks it', () => {
    const check = {
      type: 'json-schema',
      schema: { type: 'object', properties: { 'a/b': { items: { type: 'integer' } } } },
    }
    expect([decide(check, '{"a/b": [1, 2.5]}'), decide(check, '{"a/b": [1]}')[0]]).toEqual([
      [false, '2.5'],
      true,
    ])
  })
})

test('text checks name the span that decided them', () => {
  expect(decide({ type: 'equals', value: 'Paris', ignoreCase: true }, '  PARIS\n')).toEqual([true, 'PARIS'])
  expect(decide({ type: 'equals', value: 'Paris' }, 'paris')).toEqual([false, 'paris'])
  expect(decide({ type: 'contains', value: 'a.b(', ignoreCase: true }, 'İİ axb( A.B(')).toEqual([
    true,
    'A.B(',
  ])
  expect(decide({ type: 'not-contains', value: 'key' }, 'the key is 4')).toEqual([false, 'key'])
})

test.each([
  { type: 'regex', pattern: '^"(a+)+$' },
  { type: 'json-schema', schema: { pattern: '^(a+)+$' } },
])("a runaway $type is stopped, and is the check's fault and not the model's loss", (check) => {
  const ledger = scoreAnswer(
    {
      checks: [
        { ...check, weight: 1 },
        { type: 'contains', value: 'a', weight: 1 },
      ],
    },
    {},
    `"${'a'.repeat(60)}!"`,
  )
  expect(ledger.rows[0]).toMatchObject({
    fault: true,
    earned: null,
    evidence: expect.stringContaining("check's fault"),
  })
  expect(tally(ledger)).toEqual({ score: null, passed: null, scoreRange: [50, 100] })
})

test("a rubric shares the points among a task's components, and checks share their component's", () => {
  const checks = [
    ['fix', 3],
    ['fix', 1],
    ['style', 5],
  ].map(([component, weight]) => ({ type: 'contains', value: 'x', component, weight }))
  expect(blankRows(checks, { fix: 60, style: 20, unused: 20 }).map((row) => row.weight)).toEqual([
    56.25, 18.75, 25,
  ])
})

test('a ledger always adds up', () => {
  const weight = fc.double({ min: 0.001, max: 1000, noNaN: true })
  const check = fc.record({
    type: fc.constantFrom('contains', 'not-contains', 'equals', 'judge'),
    value: fc.constantFrom('a', 'b'),
    rubric: fc.constant('r'),
    weight,
    component: fc.constantFrom('x', 'y'),
  })
  const rubric = fc.oneof(fc.constant({}), fc.record({ x: weight, y: weight }))
  return fc.assert(
    fc.property(
      fc.array(check, { minLength: 1, maxLength: 12 }),
      rubric,
      fc.constantFrom('a', 'ab', ''),
      (checks, weights, answer) => {
        const ledger = scoreAnswer({ checks }, weights, answer)
        const sum = (points) => ledger.rows.reduce((total, row) => total + points(row), 0)
        const { score, passed, scoreRange } = tally(ledger)
        const isPending = checks.some(({ type }) => type === 'judge')
        expect(sum((row) => row.weight)).toBeCloseTo(100, 9)
        expect(scoreRange ?? [score, score]).toEqual(
          [sum((row) => row.earned ?? 0), sum((row) => row.earned ?? row.weight)].map((each) =>
            expect.closeTo(each, 8),
          ),
        )
        expect([score === null, passed]).toEqual([
          isPending,
          isPending ? null : ledger.rows.every((row) => row.earned > 0),
        ])
      },
    ),
    { numRuns: 500 },
  )
})

test('the dial gives the real scores at the real share, moves ranks, and says why it is off', () => {
  const blank = blankRows(GIVE_UP.checks, {})
  const trace = (model, answer, judged) => ({
    model,
    rows: scoreAnswer(GIVE_UP, {}, answer).rows.map((row) => ({
      ...row,
      earned: row.earned ?? judged * row.weight,
    })),
  })
  const { judge, dial } = judgeShareOf(blank, [
    trace('exact', ANSWERS.right, 0),
    trace('fluent', ANSWERS.malformed, 1),
  ])
  expect(previewShare(dial.models, judge)).toEqual([
    { model: 'exact', rank: 1, score: ninths(7) },
    { model: 'fluent', rank: 2, score: ninths(4) },
  ])
  expect(previewShare(dial.models, 100).map(({ model }) => model)).toEqual(['fluent', 'exact'])
  expect(judgeShareOf(blank.slice(0, 4), []).dial.reason).toContain('No check of this task asks a judge')
})
