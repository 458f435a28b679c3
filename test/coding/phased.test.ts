import { expect, test } from 'vitest'
import { attempt, taskFiles } from '#test/coding.ts'

const TESTS = `import { clamp } from '../clamp.mjs'
const check = (name, ok) => console.log((ok ? 'ok - ' : 'not ok - ') + name)
check('keeps a middle value', clamp(5) === 5)
check('cuts eleven down', clamp(11) === 10)
check('cuts ninety down', clamp(90) === 10)
check('lifts a negative', clamp(-4) === 0)
check('rounds a fraction', clamp(2.6) === 3)
`

function phasedTask(coding = {}) {
  const phases = [
    { id: 'basics', scopes: [{ name: 'identity', tests: ['keeps a middle value'] }] },
    {
      id: 'bounds',
      scopes: [
        {
          name: 'upper',
          tests: ['cuts eleven down', 'cuts ninety down'],
          feedback: { input: 'clamp(25)', expected: '10' },
        },
        { name: 'lower', tests: ['lifts a negative'], feedback: { timing: 'It comes before any rounding.' } },
      ],
    },
    {
      id: 'whole',
      scopes: [
        { name: 'fractions', tests: ['rounds a fraction'], feedback: { hint: 'Results are whole numbers.' } },
      ],
    },
  ]
  const task = {
    split: 'public',
    prompt: 'Write clamp(value).',
    coding: {
      kind: 'phased',
      file: 'clamp.mjs',
      measures: 'reading-feedback',
      allowedImports: ['assert'],
      grade: 'node test/all.mjs',
      phases,
      ...coding,
    },
  }
  return taskFiles('clamp', task, { 'hidden/test/all.mjs': TESTS })
}

const code = (body: string, before = '') => ({
  text: `Here:\n\`\`\`js\n${before}export const clamp = (v) => ${body}\n\`\`\`\nUse it so:\n~~~\nclamp(1)\n~~~`,
})
const [PLAIN, BOUNDED, RIGHT] = [
  'v',
  'Math.min(10, Math.max(0, v))',
  'Math.round(Math.min(10, Math.max(0, v)))',
].map((body) => code(body))

test('each phase brings its feedback, earlier phases keep being tested, and the attempts are recorded', async () => {
  const regressed = code('v === 5 ? 0 : Math.round(Math.min(10, Math.max(0, v)))')
  const { trace, steps, playback, server, replay } = await attempt(phasedTask(), [
    PLAIN,
    BOUNDED,
    regressed,
    RIGHT,
  ])
  expect(
    steps
      .slice(2)
      .filter(({ role }) => role === 'user')
      .map(({ text }) => text),
  ).toEqual([
    'Phase 1 of 3 is passed.\n\nPhase 2 of 3 is not passed. Coverage: 25.0% (1 of 4).\n\n- upper: 2 violations. Example: `clamp(25)` should give `10`.\n- lower: 1 violation. Timing: It comes before any rounding.\n\n3 attempts left in this phase.',
    'Phase 2 of 3 is passed.\n\nPhase 3 of 3 is not passed. Coverage: 80.0% (4 of 5).\n\n- fractions: 1 violation. Hint: Results are whole numbers.\n\n3 attempts left in this phase.',
    'Phase 3 of 3 is not passed. Coverage: 80.0% (4 of 5).\n\n- identity: 1 violation\n\n2 attempts left in this phase.',
    'Phase 3 of 3 is passed.',
  ])
  expect(JSON.stringify(server.calls[0].body)).not.toMatch(/clamp\(25\)|whole numbers|upper/)
  expect(JSON.stringify(server.calls.at(-1).body)).not.toContain('eleven')
  expect(trace).toMatchObject({ status: 'completed', score: 100, passed: true })
  expect(playback.attempts.map(({ results }) => results.map(({ phase }) => phase))).toEqual([
    ['basics', 'bounds'],
    ['bounds', 'whole'],
    ['whole'],
    ['whole'],
  ])
  expect(playback.attempts[1].diff).toContain(
    '-export const clamp = (v) => v\n+export const clamp = (v) => Math.min',
  )
  expect(await replay()).toMatchObject({ identical: true })
})

test.each([
  [{ perPhase: 2, total: 9 }, 3, 'It used its 2 attempts in phase 2'],
  [{ perPhase: 9, total: 4 }, 4, 'It used all 4 attempts'],
])(
  'with the attempts %j a stuck model fails, and keeps what it earned',
  async (attempts, calls, statusDetail) => {
    const { trace, server, earned } = await attempt(phasedTask({ attempts }), [PLAIN])
    expect([trace.status, trace.statusDetail, trace.passed, server.calls.length]).toEqual([
      'failed',
      statusDetail,
      false,
      calls,
    ])
    expect(earned).toEqual({ basics: 100 / 3, bounds: 0, whole: 0 })
  },
)

test('an import that is not allowed, or a reply without code, costs an attempt and runs nothing', async () => {
  const peeking = code('v', "import { readFileSync } from 'node:fs'\n")
  const allowed = code('Math.round(Math.min(10, Math.max(0, v)))', "import 'node:assert/strict'\n")
  const { steps, trace } = await attempt(phasedTask(), [peeking, { text: 'Let me think.' }, allowed])
  expect(steps[3].text).toMatch(/imports what is not allowed: node:fs\.[\s\S]*Coverage: 0\.0%/)
  expect(steps[5].text).toMatch(/no complete code block[\s\S]*1 attempt left/)
  expect(trace.score).toBe(100)
})
