import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import {
  atif,
  BROWSING,
  lmSample,
  otlp,
  PNG,
  promptfooFile,
  promptfooRow,
  said,
  span,
  trial,
  zipped,
} from '#test/harnesses.ts'
import { IS_LONG_RUN, ROOT } from '#test/paths.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

const messages = ({ warnings }) => warnings.map(({ message }) => message).join('\n')
const picture = (path) => [
  { type: 'text', text: 'Seen' },
  { type: 'image', source: { media_type: 'image/png', path } },
]

const JOB = {
  'job/result.json': { n_total_trials: 4, stats: {} },
  'job/config.json': { job_name: 'job' },
  'job/a__1/result.json': trial('a__1'),
  'job/a__1/config.json': { trial_name: 'a__1' },
  'job/a__1/agent/episode-0/debug.json': '{ not JSON',
  'job/a__1/agent/trajectory.json': atif(
    [
      said('First', 10, {
        observation: {
          results: [
            {
              content: picture('images/1.png'),
              subagent_trajectory_ref: [{ trajectory_path: 'helper.json' }],
            },
          ],
        },
      }),
    ],
    { continued_trajectory_ref: 'more.json' },
  ),
  'job/a__1/agent/helper.json': atif([said('Helping', 100)]),
  'job/a__1/agent/more.json': {
    ...atif([]),
    steps: [{ ...said('First', 10), is_copied_context: true }, said('Done', 1000)],
  },
  'job/a__1/agent/images/1.png': PNG,
  'job/b__1/result.json': trial('b__1', {
    exception_info: { exception_type: 'AgentTimeoutError' },
    verifier_result: { rewards: { reward: 0.25 } },
  }),
  'job/c__1/result.json': trial('c__1', {
    exception_info: { exception_type: 'EnvironmentStartTimeoutError' },
    verifier_result: { rewards: { reward: 0 } },
  }),
}

test('a Harbor job is the same traces as a folder, a zip and a tar.gz, with each token counted once', async () => {
  const { call, traces } = await openTestVault()
  const folder = scratch({ ...JOB, 'job.zip': await zipped(JOB) })
  execFileSync('tar', ['czf', 'job.tgz', 'job'], { cwd: folder })
  const report = await call('imports.run', { suite: 'suite', paths: [join(folder, 'job')] })
  expect(report).toMatchObject({ imported: 3, rejected: [], skipped: [] })
  expect(messages(report)).toContain('The job counts 4 trials, but 3 of them left a result.')
  const found = await traces()
  expect(found).toMatchObject([
    { task: 'a', model: 'm', score: 100, inputTokens: 1110, images: 1 },
    { task: 'b', status: 'timeout', score: 25 },
    { task: 'c', status: 'error', score: null },
  ])
  expect((await call('traces.steps', { traceId: found[0].traceId })).items.map(({ text }) => text)).toEqual([
    ...[
      'Mend the build.',
      'First',
      'The sub-agent little begins.',
      'Mend the build.',
      'Helping',
      'The sub-agent little ends.',
      'Seen',
      'Done',
    ],
  ])
  for (const archive of ['job.zip', 'job.tgz'])
    expect(await call('imports.run', { suite: 'suite', paths: [join(folder, archive)] })).toMatchObject({
      imported: 0,
      joined: 0,
      duplicates: 3,
      rejected: [],
    })
  const alone = scratch({
    'result.json': { ...JOB['job/result.json'], trial_results: [trial('a__1'), trial('d__1')] },
  })
  expect(await call('imports.run', { suite: 'suite', paths: [alone] })).toMatchObject({
    imported: 1,
    duplicates: 1,
  })
})

test("a Harbor trial's steps are one trace, numbers may be quoted, and a table beside a job is still read", async () => {
  const { importFiles, traces, call } = await openTestVault()
  const stage = (name, tokens) => ({ step_name: name, agent_result: { n_input_tokens: tokens } })
  const raising = (type) => ({ exception_info: { exception_type: type } })
  const report = await importFiles({
    'result.json': { n_total_trials: 3, stats: {} },
    'mine.csv': 'task,model\nz,m',
    'a__1/result.json': trial('a__1', {
      agent_result: null,
      step_results: [stage('plan', 5), stage('build', '7')],
      verifier_result: { rewards: { reward: '0.5' } },
    }),
    'a__1/steps/plan/agent/trajectory.json': atif([
      said('Planned'),
      said('Priced', 1, { metrics: { cost_usd: 1 } }),
    ]),
    'a__1/steps/build/agent/trajectory.json': atif([said('Built')], {
      subagent_trajectories: [atif([said('Unnamed help')], { trajectory_id: 'h' })],
    }),
    'b__1/result.json': trial('b__1', raising('OutputTokenExceededError')),
    'c__1/result.json': trial('c__1', raising('ApiRateLimitError')),
  })
  expect(messages(report)).toContain('still got a reward')
  const found = await traces()
  expect(found).toMatchObject([
    { task: 'z' },
    { score: 50, inputTokens: 12, outputTokens: 3, costUsd: null },
    { status: 'failed', score: 100 },
    { status: 'error', score: null },
  ])
  expect((await call('traces.steps', { traceId: found[1].traceId })).items.map(({ text }) => text)).toEqual(
    expect.arrayContaining(['Planned', "The task's step build begins.", 'Built', 'Unnamed help']),
  )
})

test('a reference reaches nothing outside the imported folder, and files that refer to each other arrive once', async () => {
  const { call, traces } = await openTestVault()
  const outside = scratch({ 'secret.png': PNG })
  const references = ['../secret.png', join(outside, 'secret.png'), 'link.png', 'https://example.test/a.png']
  const folder = scratch({
    'secret.png': PNG,
    'in/a.json': atif(
      references.map((path) => said(picture(path))),
      { continued_trajectory_ref: 'b.json' },
    ),
    'in/b.json': atif([said('Round')], { continued_trajectory_ref: 'a.json' }),
  })
  symlinkSync(join(outside, 'secret.png'), join(folder, 'in/link.png'))
  const report = await call('imports.run', { suite: 'suite', paths: [join(folder, 'in')] })
  expect(messages(report).match(/was not read/g)).toHaveLength(3)
  const [{ traceId }, ...others] = await traces()
  expect(others).toEqual([])
  expect((await call('traces.get', { traceId })).imageList.map(({ image }) => image.kind)).toEqual(
    Array(4).fill('absent'),
  )
})

test('an archive that expands too far, nests too deep or is cut short is refused by name', async () => {
  const { importFiles } = await openTestVault()
  let nested = await zipped({ 'r.csv': 'task,model\na,m' })
  for (const _ of [1, 2, 3]) nested = await zipped({ 'inner.zip': nested })
  const table = gzipSync('task,model,score\na,m,50')
  const report = await importFiles({
    'bomb.json.gz': gzipSync(Buffer.alloc(120 * 2 ** 20)),
    'cut.csv.gz': table.subarray(0, 20),
    'deep.zip': nested,
    'fine.csv.gz': table,
  })
  expect(report.imported).toBe(1)
  expect(report.rejected.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('unpacks to more than 100 MB'),
    expect.stringContaining('damaged or cut short'),
    expect.stringContaining('inside more than 2 other archives'),
  ])
})

test('in promptfoo a failed assertion is not an error, and totals that disagree are said', async () => {
  const { importFiles, traces } = await openTestVault()
  const rows = [
    promptfooRow('a', { success: false, score: 0.5, error: 'Expected more', failureReason: 1 }),
    promptfooRow('b', { success: false, score: 0, error: '503', failureReason: 2, response: {} }),
    promptfooRow('c', { success: false, score: 0, error: 'No route', response: undefined }),
  ]
  expect(
    messages(await importFiles({ 'out.json': promptfooFile(rows, { successes: 2, failures: 1 }) })),
  ).toContain('2 passed and 1 did not, but its rows give 0 and 3')
  expect((await traces()).map(({ status, score, passed }) => [status, score, passed])).toEqual([
    ['completed', 50, false],
    ['error', null, null],
    ['error', null, null],
  ])
  const unjudged = { componentResults: [{ pass: true }, { pass: false, metadata: { graderError: true } }] }
  const lines = [
    { success: 'true' },
    { success: false, score: 0.5, failureReason: 1, gradingResult: unjudged },
  ].map((more, testIdx) =>
    JSON.stringify(promptfooRow(`line ${testIdx}`, { promptIdx: 0, testIdx, ...more })),
  )
  expect(messages(await importFiles({ 'out.jsonl': lines.join('\n') }, { suite: 'lines' }))).toContain(
    'only because a grader did',
  )
  expect(await traces('lines')).toMatchObject([{ score: 100 }, { status: 'error', score: null }])
})

// It installs promptfoo, which is large.
test.runIf(IS_LONG_RUN)(
  "a file that promptfoo has just written imports with promptfoo's own counts",
  { timeout: 900_000 },
  async () => {
    ;(await import('../../bench/runs/promptfoo.ts')).promptfoo.install()
    const folder = scratch({
      'broken.cjs':
        "module.exports = class { id = () => 'broken'; callApi = async () => ({ error: 'The service is down' }) }",
      'config.json': {
        prompts: ['Say {{word}}', 'Repeat {{word}} twice'],
        providers: ['echo', 'file://broken.cjs'],
        tests: ['yes', 'no', 'perhaps'].map((word) => ({
          vars: { word },
          assert: [
            { type: 'contains', value: 'Say' },
            { type: 'contains', value: 'e' },
          ],
        })),
      },
    })
    const off = Object.fromEntries(
      ['TELEMETRY', 'UPDATE', 'SHARING', 'REMOTE_GENERATION'].map((name) => [
        `PROMPTFOO_DISABLE_${name}`,
        '1',
      ]),
    )
    const program = join(ROOT, '.toolchain/promptfoo/node_modules/.bin/promptfoo')
    // With no network at all.
    spawnSync(
      'bwrap',
      [
        '--dev-bind',
        '/',
        '/',
        '--unshare-net',
        program,
        'eval',
        '-c',
        'config.json',
        '-o',
        'out.json',
        'out.jsonl',
      ],
      { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...off } },
    )
    const { stats } = JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8')).results
    expect(stats).toMatchObject({ successes: 2, failures: 4, errors: 6 })
    const { call } = await openTestVault()
    for (const suite of ['json', 'jsonl']) {
      await call('imports.run', { suite, paths: [join(folder, `out.${suite}`)] })
      const counts = ['passed', 'not-passed', 'error'].map((result) =>
        call('traces.count', { suite, filter: { result } }),
      )
      expect(await Promise.all(counts)).toEqual([stats.successes, stats.failures, stats.errors])
      expect((await call('suites.leaderboard', { suite })).models).toHaveLength(4)
    }
  },
)

test("OpenHands' screenshots, saved conversations, and the SDK's events arrive", async () => {
  const { importFiles, traces, call } = await openTestVault()
  const report = await importFiles({
    'a.json': BROWSING,
    'b/base_state.json': {
      agent: { llm: { model: 'm' } },
      execution_status: 'error',
      stats: {
        usage_to_metrics: { agent: { accumulated_cost: 0.5, accumulated_token_usage: { prompt_tokens: 7 } } },
      },
    },
    'b/events/event-10-z.json': {
      kind: 'ObservationEvent',
      source: 'environment',
      tool_name: 'terminal',
      observation: { content: [{ text: 'No' }], is_error: true },
    },
    'b/events/event-11-w.json': { kind: 'ConversationErrorEvent', code: 'MaxIterationsReached' },
    'b/events/event-2-y.json': {
      kind: 'ActionEvent',
      source: 'agent',
      tool_name: 'terminal',
      tool_call: { arguments: '{"command":"ls"}' },
    },
    'b/events/event-1-x.json': {
      kind: 'MessageEvent',
      source: 'user',
      llm_message: { content: [{ text: 'List' }] },
    },
  })
  expect(report.rejected).toEqual([])
  const found = await traces()
  expect(found).toMatchObject([
    { images: 1 },
    { model: 'm', status: 'failed', inputTokens: 7, outputTokens: null, costUsd: 0.5, toolCalls: 1 },
  ])
  expect((await call('traces.steps', { traceId: found[1].traceId })).items).toMatchObject([
    { text: 'List' },
    { toolCalls: [{ input: { command: 'ls' } }] },
    { failure: expect.any(String) },
    { text: 'The conversation stopped. MaxIterationsReached' },
  ])
})

test('lm-eval counts a document once over its filters, and reads a choice from log-likelihoods', async () => {
  const { importFiles, traces, call } = await openTestVault()
  const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n')
  const choices = {
    arguments: { a: { arg_0: 'Q', arg_1: ' no' }, b: { arg_0: 'Q', arg_1: ' yes' } },
    resps: [[['-3.5', 'False']], [['-0.2', 'True']]],
  }
  const files = {
    'results_2026-01-01T00-00-00.json': {
      model_name: 'm',
      'n-shot': {},
      results: { sums: { 'exact_match,strict': 1 } },
    },
    'samples_sums_2026-01-01T00-00-00.jsonl': lines([
      lmSample(0, { exact_match: 0 }),
      lmSample(1, choices),
      lmSample(0, { filter: 'loose' }),
      lmSample(1, { ...choices, filter: 'loose' }),
    ]),
  }
  expect(messages(await importFiles(files))).toContain("exact_match is 100.0, and Holdfast's score is 50.0")
  const found = await traces()
  expect(found).toMatchObject([{ task: 'sums/0', model: 'm', score: 0 }, { score: 100 }])
  expect((await call('traces.get', { traceId: found[1].traceId })).output).toBe('yes')
  await importFiles(files, { scorer: 'exact_match,loose' })
  expect((await traces()).map(({ score }) => score)).toEqual([100, 100])
})

test("spans in the newer GenAI convention are one conversation, and a wrapper's tokens are not counted again", async () => {
  const { importFiles, traces, call } = await openTestVault()
  const text = (role, content) => ({ role, parts: [{ type: 'text', content }] })
  const calling = {
    role: 'assistant',
    parts: [{ type: 'tool_call', id: 'c', name: 'weather', arguments: { city: 'Oslo' } }],
  }
  const chat = (input, output) => ({
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': 'm',
    'gen_ai.usage.input_tokens': 5,
    'gen_ai.input.messages': input,
    'gen_ai.output.messages': [output],
  })
  const spans = [
    span('10', '', { 'gen_ai.request.model': 'm', 'gen_ai.usage.input_tokens': 10 }),
    span('11', '10', chat([text('user', 'Rain?')], calling)),
    span(
      '12',
      '10',
      chat(
        [
          text('user', 'Rain?'),
          calling,
          { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c', response: 'dry' }] },
        ],
        text('assistant', 'No.'),
      ),
    ),
  ]
  await importFiles({ 'spans.jsonl': spans.map((each) => JSON.stringify(otlp([each]))).join('\n') })
  const [{ traceId, inputTokens }] = await traces()
  expect(inputTokens).toBe(10)
  expect((await call('traces.steps', { traceId })).items).toMatchObject([
    { text: 'Rain?' },
    { toolCalls: [{ name: 'weather' }] },
    { tool: 'weather', text: 'dry' },
    { text: 'No.' },
  ])
})

test("an Inspect log's scorer can be chosen, and a header that its samples don't bear out is said", async () => {
  const { importFiles, traces } = await openTestVault()
  const log = {
    ...{ version: 2, status: 'success', eval: { task: 't', model: 'm' } },
    results: { scores: [{ name: 'strict', metrics: { accuracy: { value: 0.9 } } }] },
    samples: [{ id: 1, epoch: 1, scores: { strict: { value: 'I' }, loose: { value: 'C' } } }],
  }
  expect(messages(await importFiles({ 'log.json': log }))).toContain(
    "own score is 90.0, and Holdfast's score is 0.0",
  )
  await importFiles({ 'log.json': log }, { scorer: 'loose' })
  expect(await traces()).toMatchObject([{ score: 100 }])
})
