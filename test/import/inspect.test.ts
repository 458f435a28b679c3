import { expect, test } from 'vitest'
import { evalArchive, inspectLog, inspectSample } from '#test/fixtures.ts'
import { openTestVault } from '#test/vault.ts'

const header = inspectLog(undefined)

test('scores, limits and errors each keep their meaning', async () => {
  const { importFiles, traces } = await openTestVault()
  const values = ['P', 'N', true, 'yes', '0.25', 'NAN', 'great', { a: 1, b: 0 }]
  const samples = [
    ...values.map((value, id) => inspectSample(id, { scores: { match: { value } } })),
    inspectSample('crashed', { error: { message: 'Sandbox died' }, scores: { match: { value: 'I' } } }),
    inspectSample('slow', { limit: { type: 'time' }, scores: { match: { value: 'I' } } }),
    inspectSample('wordy', { limit: { type: 'message' } }),
  ]
  await importFiles({ 'log.json': JSON.stringify(inspectLog(samples)).replace('"NAN"', 'NaN') })
  expect((await traces()).map(({ score }) => score)).toEqual([
    50,
    0,
    100,
    100,
    25,
    null,
    null,
    null,
    null,
    0,
    100,
  ])
  expect((await traces()).slice(-3).map(({ status }) => status)).toEqual(['error', 'timeout', 'failed'])
})

test('an imported score is one ledger row, and what the log leaves unsaid stays unknown', async () => {
  const { importFiles, traces, call } = await openTestVault()
  await importFiles({ 'log.json': inspectLog([inspectSample(1, { scores: { match: { value: 'P' } } })]) })
  expect(await call('traces.get', { traceId: (await traces())[0].traceId })).toMatchObject({
    ...{
      task: 'quiz/1',
      split: 'holdout',
      runSeed: null,
      costUsd: null,
      inputTokens: null,
      latencyMs: null,
      createdAt: null,
    },
    ledger: [{ weight: 100, earned: 50, component: null, decidedBy: 'import' }],
  })
})

test('cached input is counted once, and a grader is not the model', async () => {
  const { importFiles, traces } = await openTestVault()
  const usage = { input_tokens: 100, output_tokens: 10, input_tokens_cache_read: 60 }
  const sample = (total) =>
    inspectSample(1, { model_usage: { 'lab/small': { ...usage, total_tokens: total }, 'lab/judge': usage } })
  await importFiles({
    'a.json': inspectLog([sample(110)], { task_id: 'a', packages: { inspect_ai: '0.3.95' } }),
    'b.json': inspectLog([sample(170)], { task_id: 'b', packages: { inspect_ai: '0.3.200' } }),
  })
  expect((await traces()).map(({ inputTokens, outputTokens }) => [inputTokens, outputTokens])).toEqual([
    [100, 10],
    [160, 10],
  ])
})

test('one run is the same traces as JSON, as deflate and as zstd in several frames', async () => {
  const { importFiles } = await openTestVault()
  const samples = [inspectSample('a/b'), inspectSample('a/b', { epoch: 2 })]
  const members = [
    ['header.json', header],
    ...samples.map((each) => [`samples/${each.id}_epoch_${each.epoch}.json`, each]),
  ]
  const files = {
    'a.json': inspectLog(samples),
    'b.eval': await evalArchive(members),
    'c.eval': await evalArchive(members, true),
  }
  expect(await importFiles(files)).toMatchObject({ imported: 2, duplicates: 4, rejected: [] })
})

test('a log scored later adds its verdict to the traces that are there', async () => {
  const { importFiles, traces } = await openTestVault()
  await importFiles({ 'log.json': inspectLog([inspectSample(1, { scores: null })]) })
  expect(await importFiles({ 'log.json': inspectLog([inspectSample(1)]) })).toMatchObject({
    imported: 0,
    joined: 1,
  })
  expect(await traces()).toMatchObject([{ score: 100 }])
})

test('a run that died is read from its journal, and a sample logged twice counts once', async () => {
  const { importFiles, traces } = await openTestVault()
  const members = [
    ['_journal/start.json', { eval: header.eval }],
    ['samples/1_epoch_1.json', inspectSample(1, { scores: {} })],
    ['samples/1_epoch_1.json', inspectSample(1)],
  ]
  const { warnings } = await importFiles({ 'log.eval': await evalArchive(members) })
  expect(await traces()).toMatchObject([{ score: 100 }])
  expect(warnings[0].message).toContain('did not finish')
})

test('chunks are joined in numeric order, with their attachments', async () => {
  const { importFiles, traces, call } = await openTestVault()
  const chunk = (start, count) => [
    `samples/1_epoch_1/messages/${start}.json`,
    Array.from({ length: count }, (_, at) => ({ role: 'user', content: `m${start + at}` })),
  ]
  const last = ['samples/1_epoch_1/messages/10.json', [{ role: 'assistant', content: 'attachment://1' }]]
  const sample = [
    'samples/1_epoch_1/sample.json',
    {
      id: 1,
      epoch: 1,
      input: 'q',
      message_refs: [
        [1, 3],
        [10, 11],
      ],
    },
  ]
  const attachments = [
    ['samples/1_epoch_1/attachments/1.json', ['second']],
    ['samples/1_epoch_1/attachments/0.json', ['first']],
  ]
  await importFiles({
    'log.eval': await evalArchive([
      ['header.json', header],
      sample,
      chunk(0, 2),
      last,
      chunk(2, 8),
      ...attachments,
    ]),
  })
  const { items } = await call('traces.steps', { traceId: (await traces())[0].traceId })
  expect(items.map(({ text }) => text)).toEqual(['m1', 'm2', 'second'])
})

test('a bad sample is named and the others arrive; a cut archive brings nothing', async () => {
  const { importFiles } = await openTestVault()
  const archive = await evalArchive([
    ['header.json', header],
    ['samples/1_epoch_1.json', '{\n"id": }'],
    ['samples/2_epoch_1.json', inspectSample(2)],
  ])
  expect(await importFiles({ 'a.eval': archive, 'b.eval': archive.subarray(0, -30) })).toMatchObject({
    imported: 1,
    rejected: [
      { where: 'samples/1_epoch_1.json, line 2' },
      { where: 'whole file', reason: expect.stringContaining('cut short') },
    ],
  })
})

const scored = (values) => values.map((value, id) => inspectSample(id, { scores: { match: { value } } }))

test('the lowest rating of a wider scale is not full marks', async () => {
  const { importFiles, traces } = await openTestVault()
  const ratings = scored([1, 5, 4])
  const { warnings } = await importFiles({
    'a.json': inspectLog(ratings),
    'b.eval': await evalArchive([
      ['header.json', inspectLog(undefined, { task_id: 'two' })],
      ...ratings.map((sample): [string, unknown] => [`samples/${sample.id}_epoch_1.json`, sample]),
    ]),
  })
  expect((await traces()).map(({ score }) => score)).toEqual(Array(6).fill(null))
  expect(warnings).toHaveLength(2)
})

test('scores from 0 to 100 count once the user says so', async () => {
  const { importFiles, traces } = await openTestVault()
  const files = { 'log.json': inspectLog(scored([1, 57, 100])) }
  await importFiles(files)
  await importFiles(files, { scoreScale: 100 })
  expect((await traces()).map(({ score }) => score)).toEqual([1, 57, 100])
})

test("a scorer is found without its package's name, and a missing one is pointed out", async () => {
  const { importFiles, traces } = await openTestVault()
  const samples = [inspectSample(1), inspectSample(2, { scores: { other: { value: 'C' } } })]
  const { warnings } = await importFiles({
    'log.json': inspectLog(samples, { scorers: [{ name: 'lab_evals/match' }] }),
  })
  expect((await traces()).map(({ score }) => score)).toEqual([100, null])
  expect(warnings).toMatchObject([{ message: expect.stringContaining('none from "match"') }])
})
