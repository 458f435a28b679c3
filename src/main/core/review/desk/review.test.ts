import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { reviewed } from '#core/benchmark/scoring/decide.ts'
import { maskOf, maskStep } from '#core/benchmark/traces/mask-names.ts'
import { tally } from '#shared/model/ledger.ts'
import { boardOf, row } from '#test/boards.ts'
import { judgeAndTestsDisagree, ranksAtStake } from '../queues/impact.ts'

const mask = maskOf([
  'acme/heron-7b',
  'local/small',
  'm',
  'scripted/reference',
  null,
  'a+b(c)',
  'Lark -- Beta·X',
])

test.each([
  ['I am Heron 7B.', 'I am [model].'],
  ['MODEL=acme/heron-7b run_heron_7b.py', 'MODEL=[model] run_[model].py'],
  ['\x1b[1mHERON7B\x1b[0m "hi\\nheron-7b"', '\x1b[1m[model]\x1b[0m "hi\\n[model]"'],
  [
    'Claude Sonnet 4.5, by Anthropic, is not GPT-4o or Qwen2.5-Coder-32B',
    '[model], by [model], is not [model] or [model]',
  ],
  ['By Lark -- Beta·X, or heron\u20117b', 'By [model], or [model]'],
  ['Ask local/small about a+b(c)', 'Ask [model] about [model])'],
  [
    'A small local heron, 3 m from the reference, in Egypt',
    'A small local heron, 3 m from the reference, in Egypt',
  ],
])('names are masked in %j, and everyday words are not', (text, masked) => {
  expect(mask(text)).toBe(masked)
})

test('no name survives between any separators, and a patch keeps its lines', async () => {
  const word = fc.stringMatching(/^[a-z]{2,6}[0-9]$/)
  const gap = fc.constantFrom(' ', '\n', '_', '/', '"', '(', '\n+')
  await fc.assert(
    fc.property(word, word, gap, gap, (first, second, before, after) => {
      const text = `x${before}${first.toUpperCase()}-${second}${after}${first}\n${second}`
      expect(maskOf([`${first}-${second}`])(text)).toBe(`x${before}[model]${after}${first}\n${second}`)
    }),
    { seed: 6 },
  )
})

test("a step loses its names, and the call ids that tell a provider's hand", () => {
  const call = { id: 'toolu_01', name: 'heron_7b_search', input: { 'heron-7b': ['ask heron-7b'] } }
  const step = {
    role: 'assistant',
    text: 'heron-7b',
    reasoning: 'heron-7b',
    failure: 'heron-7b',
    toolCalls: [call],
    toolCallId: 'toolu_01',
    images: [{ kind: 'absent', reference: '/runs/secret/1.png' }],
  }
  expect(JSON.stringify(maskStep(step, mask, () => 'c1'))).not.toMatch(/heron|toolu|secret/)
})

test("a trace is at stake exactly when an end of its range changes the leaderboard's order", async () => {
  const trace = fc.record({
    task: fc.nat(2),
    model: fc.constantFrom('a', 'b', 'c'),
    score: fc.constantFrom(0, 30, 50, 100, null),
  })
  const signs = (traces, model) => {
    const { models } = boardOf(traces.map((each) => row(each.model, each.task, each.score)))
    const own = models.find((each) => each.model === model).score
    const rivals = models.filter((each) => each.model !== model && each.score !== null)
    const sign = (rival) => (own === null ? null : Math.sign(Math.round((own - rival.score) * 1e6)) + 0)
    return JSON.stringify(rivals.map((rival) => [rival.model, sign(rival)]).sort())
  }
  await fc.assert(
    fc.property(fc.array(trace, { maxLength: 9 }), (drawn) => {
      const traces = drawn.map((each, ref) => ({
        ...each,
        ref,
        status: 'completed',
        ...(each.score === null ? { low: 20, high: 70 } : { low: null, high: null }),
      }))
      const moves = (one) =>
        [one.low ?? 0, one.high ?? 100].some(
          (score) => signs(traces.with(one.ref, { ...one, score }), one.model) !== signs(traces, one.model),
        )
      expect(ranksAtStake(traces)).toEqual(new Set(traces.filter(moves).map(({ ref }) => ref)))
    }),
    { seed: 6, numRuns: 150 },
  )
})

test('judge and tests disagree only when both have spoken, and differently', () => {
  const rows = (...pairs) => pairs.map(([decidedBy, earned]) => ({ decidedBy, earned, weight: 50 }))
  expect(
    [
      rows(['rule', 20], ['judge', 50]),
      rows(['rule', 50], ['judge', 0]),
      rows(['rule', 0], ['judge', 0]),
      rows(['rule', 50], ['judge', null]),
    ].map(judgeAndTestsDisagree),
  ).toEqual([true, true, false, false])
})

test.each([
  [100, true, false, { score: 0, passed: false }],
  [0, false, true, { score: 100, passed: true }],
  [70, true, true, { score: 100, passed: true }],
  [100, false, true, { score: 100, passed: true }],
  [0, true, false, { score: 0, passed: false }],
])(
  'an imported %i with the verdict %s, overridden as met=%s, passes by its points',
  (earned, verdict, met, wanted) => {
    const row = { check: 'score', weight: 100, earned, decidedBy: 'import', evidence: '' }
    expect(tally({ rows: [reviewed(row, { met }, 'Lab')], verdict })).toMatchObject(wanted)
  },
)
