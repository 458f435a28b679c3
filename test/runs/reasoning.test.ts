import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { FIX, repositoryTask, SUBMIT, use } from '#test/coding.ts'
import { signatureOf } from '#test/fake-provider-formats.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { WIRES } from '../providers/clients.ts'

const suite = 'suite'
const THOUGHTS = ['First look around.', 'The sign is wrong.', 'That should do.']
const TURNS = [use('list'), FIX, SUBMIT].map((turn, index) => ({ ...turn, reasoning: THOUGHTS[index] }))
const rejecting = (message) => ({ raw: { status: 400, body: { error: { message } } } })

describe.each(WIRES.filter(({ wire }) => !/^(openai-chat|compatible-responses)$/.test(wire)))(
  '$wire',
  ({ kind, api, format }) => {
    test('reasoning goes back in each later turn, across a pause, and the trace replays', async () => {
      const { call, addProvider, run, traces } = await runnableVault(repositoryTask())
      const respond = ({ index }) =>
        [TURNS[0], { ...TURNS[1], stream: true }, { fault: 'bad-key' }, TURNS[2]][index]
      const server = await addProvider('maker', { respond }, { kind, api: api ?? 'chat' })
      expect(await run({ models: ['maker/m'] })).toMatchObject({ state: 'paused' })
      expect(await call('runs.execute', { run: 1 })).toMatchObject({ state: 'finished', passed: 1 })

      const tokenOf = ['chat', 'ollama'].includes(format) ? String : signatureOf
      const sent = server.calls.map(({ body }) =>
        THOUGHTS.filter((each) => JSON.stringify(body).includes(`"${tokenOf(each)}"`)),
      )
      expect(sent).toEqual([[], THOUGHTS.slice(0, 1), THOUGHTS.slice(0, 2), THOUGHTS.slice(0, 2)])
      expect(JSON.stringify(server.calls)).not.toMatch(/"seed"|skip_thought/)
      const { items } = await call('traces.steps', { traceId: (await traces())[0].traceId })
      expect(items.flatMap(({ reasoning }) => reasoning ?? [])).toEqual(THOUGHTS)
      expect(await call('runs.replay', { suite })).toMatchObject([{ identical: true }])
      if (format === 'anthropic') {
        const { messages, max_tokens } = server.calls[2].body
        expect([max_tokens, messages.at(-1).content.at(-1).cache_control]).toEqual([
          32_000,
          { type: 'ephemeral' },
        ])
      }
    })
  },
)

test('OpenAI is asked through Responses, whose commentary is reasoning and no answer', async () => {
  const { call, addProvider, run, traces } = await runnableVault(numberedTasks(1))
  const said = (phase, text) => ({
    type: 'message',
    role: 'assistant',
    phase,
    content: [{ type: 'output_text', text }],
  })
  const body = { status: 'completed', output: [said('commentary', 'Is it ok?'), said('final_answer', 'No.')] }
  const server = await addProvider('openai', { respond: () => ({ raw: { body } }) }, { kind: 'openai' })
  expect(await run({ models: ['openai/m'] })).toMatchObject({ traces: 1, passed: 0 })
  const { items } = await call('traces.steps', { traceId: (await traces())[0].traceId })
  expect([server.calls[0].path, items.at(-1)]).toMatchObject([
    '/v1/responses',
    { text: 'No.', reasoning: 'Is it ok?' },
  ])
})

test('a refused seed and temperature are learnt once, and the trace and the brief say so', async () => {
  const respond = ({ body }) =>
    'seed' in body
      ? rejecting('Unknown name "seed"')
      : 'temperature' in body
        ? rejecting("Unsupported parameter: 'temperature'")
        : {}
  const { call, run, server, traces } = await runnableVault(
    numberedTasks(3, { pins: { seed: 7, temperature: 0 } }),
    { respond },
  )
  expect(await run({ concurrency: 1 })).toMatchObject({ passed: 3, errors: 0 })
  await run({ seeds: [8] })
  expect(server.calls).toHaveLength(2 + 6)
  const { metadata } = await call('traces.get', { traceId: (await traces())[0].traceId })
  expect(JSON.stringify(metadata)).toContain('["seed","temperature"]')
  const out = join(scratch(), 'brief')
  await call('briefs.issue', { suite, out })
  expect(readFileSync(join(out, 'brief.md'), 'utf8')).toContain('ran without the pinned seed and temperature')
  expect((await call('runs.replay', { suite })).map(({ identical }) => identical)).toEqual(
    Array(6).fill(true),
  )
})

test("an output cap that Holdfast chose is lowered to the model's own limit", async () => {
  const { addProvider, run } = await runnableVault(numberedTasks(2))
  const respond = ({ body }) =>
    body.max_tokens > 8192 ? rejecting('max_tokens: 32000 > 8192, which is the maximum allowed') : {}
  const server = await addProvider('old', { respond }, { kind: 'anthropic' })
  expect(await run({ models: ['old/m'], concurrency: 1 })).toMatchObject({ passed: 2 })
  expect(server.calls.map(({ body }) => body.max_tokens)).toEqual([32_000, 8192, 8192])
})

test('two set-ups of one model are two candidates, under two names or one', async () => {
  const { call, run, server } = await runnableVault(numberedTasks(1))
  const setUp = (model, settings) => call('providers.setModel', { name: 'local', model, settings })
  await setUp('quick', { id: 'small', effort: 'low', maxOutput: 500, params: { top_p: 0.9 } })
  await run({ models: ['local/quick', 'local/small'], concurrency: 1 })
  await setUp('small', { effort: 'high' })
  await run({ missing: true })
  expect(
    server.calls.map(({ body: { model, reasoning_effort, max_tokens, top_p } }) =>
      [model, reasoning_effort, max_tokens, top_p].join(),
    ),
  ).toEqual(expect.arrayContaining(['small,low,500,0.9', 'small,,,', 'small,high,,']))
  expect((await call('suites.leaderboard', { suite })).models).toHaveLength(3)
  await expect(setUp('small', { params: { max_tokens: 5 } })).rejects.toThrow('output cap')
})

test.each([
  ['PUP_LIMITED_DISABLED', 'error', null],
  ['MALFORMED_RESPONSE', 'error', null],
  ['CONTINUATION', 'error', null],
  ['SAFETY', 'failed', 0],
  ['MAX_TOKENS', 'completed', 0],
  ['MALFORMED_FUNCTION_CALL', 'completed', 0],
])("Gemini's %s ends as %s", async (finishReason, status, score) => {
  const { call, addProvider, run, traces } = await runnableVault(numberedTasks(1))
  await addProvider(
    'g',
    { respond: () => ({ raw: { body: { candidates: [{ finishReason }] } } }) },
    { kind: 'gemini' },
  )
  await run({ models: ['g/m'], maxRetries: 0 })
  expect([(await traces())[0].status, (await call('suites.leaderboard', { suite })).models[0].score]).toEqual(
    [status, score],
  )
})

test('a run says when its failures are near misses of form', async () => {
  const tasks = numberedTasks(4, { checks: [{ type: 'equals', value: 'Oslo' }] })
  const reasonsFor = async (text) =>
    (await (await runnableVault(tasks, { respond: () => ({ text }) })).run()).reasons
  expect(await reasonsFor('It is **Oslo**.')).toEqual([
    expect.stringContaining('4 of 4 failed answers seem to be near misses'),
  ])
  expect(await reasonsFor('It is Bergen.')).toEqual([])
})

test('the time budget cuts a call that stays silent', async () => {
  const task = repositoryTask({ coding: { budgets: { seconds: 1 } } })
  const { run, traces } = await runnableVault(task, { respond: () => ({ delayMs: 600_000 }) })
  await run()
  expect(await traces()).toMatchObject([{ status: 'timeout', passed: false }])
})
