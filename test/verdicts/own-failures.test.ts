import { expect, test } from 'vitest'
import { fillTraits } from '#core/benchmark/traces/fill-traits.ts'
import { attempt, FIX, repositoryTask } from '#test/coding.ts'
import { inspectLog, inspectSample } from '#test/fixtures.ts'
import { trial } from '#test/harnesses.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { openTestVault } from '#test/vault.ts'

const suite = { suite: 'suite' }
const refusing = (status, error) => ({ raw: { status, body: { error } } })

test.each([
  ["OpenAI's overflow", refusing(400, { code: 'context_length_exceeded' }), 'context-limit'],
  [
    "Anthropic's overflow",
    refusing(400, { type: 'invalid_request_error', message: 'prompt is too long: 9 tokens > 8 maximum' }),
    'context-limit',
  ],
  ["llama.cpp's overflow", refusing(400, { type: 'exceed_context_size_error' }), 'context-limit'],
  [
    "a gateway's overflow inside a 200",
    refusing(200, { code: 502, metadata: { error_type: 'context_length_exceeded' } }),
    'context-limit',
  ],
  ["a policy's block", refusing(400, { code: 'cyber_policy' }), 'refused'],
  ["a gateway's moderation", refusing(403, { metadata: { error_type: 'refusal' } }), 'refused'],
  ['a parameter that the server rejects', refusing(400, { message: 'Unsupported parameter: seed' }), 'fault'],
  [
    'a rate limit that speaks of the context',
    refusing(429, { message: 'The request exceeds your context limit this minute' }),
    'fault',
  ],
])('%s', async (_, answer, endedBy) => {
  const { call, run, traces } = await runnableVault(numberedTasks(1), { respond: () => answer })
  await run({ maxRetries: 0 })
  const [{ traceId }] = await traces()
  expect(await call('traces.get', { traceId })).toMatchObject({
    endedBy,
    counted: { score: endedBy === 'fault' ? null : 0 },
  })
})

test('a coding attempt that overflows its context is graded on its patch so far, and replays', async () => {
  const { trace, replay } = await attempt(repositoryTask(), [
    FIX,
    refusing(400, { code: 'context_length_exceeded' }),
  ])
  expect(trace).toMatchObject({ status: 'failed', endedBy: 'context-limit', passed: true })
  expect(await replay()).toMatchObject({ identical: true })
})

test("a harness's error that was the model's own doing counts against it", async () => {
  const { call, importFiles } = await openTestVault()
  const raising = (exception_type) => ({
    exception_info: { exception_type },
    verifier_result: { rewards: { reward: 0 } },
  })
  await importFiles({
    'a__1/result.json': trial('a__1'),
    'b__1/result.json': trial('b__1', raising('NonZeroAgentExitCodeError')),
    'c__1/result.json': trial('c__1', raising('AgentSafetyRefusalError')),
    'd__1/result.json': trial('d__1', raising('ApiOverloadedError')),
  })
  expect((await call('suites.leaderboard', suite)).models).toMatchObject([
    { failed: 2, errors: 1, bounds: [25, 50] },
  ])

  const overflowed = inspectSample(1, {
    scores: {},
    error: { message: "BadRequestError: This model's maximum context length is 8192 tokens." },
  })
  await importFiles({ 'log.json': inspectLog([overflowed]) }, { suite: 'other' })
  expect((await call('suites.leaderboard', { suite: 'other' })).models).toMatchObject([
    { score: 0, errors: 0 },
  ])
})

test('two Inspect logs of one model with different settings are two candidates', async () => {
  const { call, importFiles } = await openTestVault()
  const log = (task_id, model_generate_config) =>
    inspectLog([inspectSample(1)], { task_id, model_generate_config })
  await importFiles({
    'a.json': log('a', { seed: 1 }),
    'b.json': log('b', { seed: 2 }),
    'c.json': log('c', { reasoning_effort: 'high' }),
  })
  expect(
    (await call('suites.candidates', suite)).map(({ model, traces }) => [/\(.*/.exec(model)[0], traces]),
  ).toEqual([
    ['(default settings)', 2],
    ['(reasoning_effort high)', 1],
  ])
})

test('an upgrade sums every trace up again, so that a stored error takes its recorded cause', async () => {
  const { call, db, importFiles } = await openTestVault()
  await importFiles({
    'log.json': inspectLog([inspectSample(1, { scores: {}, error: { message: 'prompt is too long' } })]),
  })
  // As vault format 15 left it.
  db.write((tx) => tx.run("UPDATE traces SET status = 'error', result = 'error', traits = NULL"))
  fillTraits(db)
  expect(await call('traces.count', { ...suite, filter: { status: 'failed', result: 'not-passed' } })).toBe(1)
  expect((await call('vault.check', {})).problems).toEqual([])
})
