import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PATCH, report, trajectory } from '#test/fixtures.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

const run = (name, model, resolved) => ({
  [`${name}/trajs/x-1/x-1.traj.json`]: trajectory('x-1', model),
  [`${name}/logs/x-1/report.json`]: report(resolved),
})

test('a trajectory, prediction, report and result make the same trace in any order', async () => {
  const folder = scratch({
    ...run('run', 'lab/coder', true),
    'run/preds.json': { 'x-1': { model_name_or_path: 'my-run', model_patch: PATCH } },
    'run/results/results.json': { resolved: ['x-1'], generated: ['x-1'] },
  })
  const outcomes = []
  for (const order of [
    ['trajs', 'preds.json', 'logs', 'results'],
    ['results', 'logs', 'preds.json', 'trajs'],
    ['logs', 'trajs', 'results', 'preds.json'],
  ]) {
    const { call, traces } = await openTestVault()
    for (const piece of order)
      await call('imports.run', { suite: 'suite', paths: [join(folder, 'run', piece)] })
    const { ledger, hasTests, stepCount } = await call('traces.get', { traceId: (await traces())[0].traceId })
    outcomes.push({ traces: await traces(), ledger, hasTests, stepCount })
    expect((await call('vault.check', {})).problems).toEqual([])
  }
  expect(outcomes[0]).toMatchObject({
    traces: [{ model: 'lab/coder', passed: true, hasPatch: true }],
    hasTests: true,
    stepCount: 3,
  })
  expect(outcomes.slice(1)).toEqual([outcomes[0], outcomes[0]])
})

test('two runs keep their own verdicts, even in folders of one name, and a moved copy adds nothing', async () => {
  const { importFiles, traces } = await openTestVault()
  const files = {
    ...run('a/out', 'first', true),
    ...run('b/out', 'second', false),
    ...run('c/out', 'third', true),
  }
  await importFiles(files)
  expect((await traces()).map(({ model, passed }) => [model, passed])).toEqual([
    ['first', true],
    ['second', false],
    ['third', true],
  ])
  expect(await importFiles(files)).toMatchObject({ imported: 0, joined: 0, duplicates: 6 })
})

test("the harness's wrapped reports take their model from its folder", async () => {
  const { importFiles, traces } = await openTestVault()
  const files = ['lab__a', 'lab__b'].map((model) => [
    `logs/run_evaluation/try/${model}/x-1/report.json`,
    { 'x-1': report(true) },
  ])
  await importFiles(Object.fromEntries(files))
  expect((await traces()).map(({ task, model }) => [task, model])).toEqual([
    ['x-1', 'lab/a'],
    ['x-1', 'lab/b'],
  ])
})

test('--model names a model only where the file does not, even after the first import', async () => {
  const { call, traces } = await openTestVault()
  const paths = [scratch({ 'bare.traj.json': trajectory('x').messages, 'named.traj.json': trajectory('y') })]
  await call('imports.run', { suite: 'suite', paths })
  expect((await traces()).map(({ model }) => model)).toEqual([null, 'lab/coder'])
  await call('imports.run', { suite: 'suite', paths, model: 'mine' })
  expect((await traces()).map(({ model }) => model)).toEqual(['mine', 'lab/coder'])
})

test('an evaluation that broke is an error, and a patch that is empty or does not apply is a failure', async () => {
  const { call, importFiles, traces } = await openTestVault()
  await importFiles({
    'coder.try.json': {
      resolved_ids: ['a'],
      unresolved_ids: ['b'],
      error_ids: ['c', 'e'],
      infra_failure_ids: ['c'],
      incomplete_ids: ['f', 'g', 'h'],
      empty_patch_ids: ['d'],
    },
  })
  const byTask = (await traces()).toSorted((a, b) => a.task.localeCompare(b.task))
  expect(byTask.map(({ status, passed }) => [status, passed])).toEqual([
    ['completed', true],
    ['completed', false],
    ['error', null],
    ['completed', false],
    ['completed', false],
  ])
  expect(await call('suites.leaderboard', { suite: 'suite' })).toMatchObject({
    models: [{ score: 25, bounds: [20, 40] }],
    caveats: [expect.stringMatching(/list 8 instances.*did not attempt 3.*own rate is 12\.5%/)],
  })
})

test('importing a report again mends the errors that were stored without their cause, wherever its folder now is', async () => {
  const { call, importFiles } = await openTestVault()
  const report = { resolved_ids: ['a'], unresolved_ids: [], error_ids: ['b'] }
  await importFiles({ 'coder.try.json': { ...report, infra_failure_ids: ['b'] } })
  await importFiles({ 'coder.try.json': report })
  expect((await call('suites.leaderboard', { suite: 'suite' })).models).toMatchObject([
    { traces: 2, score: 50, missing: 0 },
  ])
})

test('a prediction without a patch has failed, and one with a patch awaits its verdict', async () => {
  const { call, importFiles } = await openTestVault()
  await importFiles({
    'run/preds.json': [PATCH, ''].map((model_patch, id) => ({
      instance_id: `i-${id}`,
      model_name_or_path: 'coder',
      model_patch,
    })),
  })
  expect((await call('suites.leaderboard', { suite: 'suite' })).models).toMatchObject([
    { score: 0, bounds: [0, 50] },
  ])
})

test('results that list only successes carry a caveat until the attempts are known', async () => {
  const { call } = await openTestVault()
  const predictions = ['a', 'b'].map((id) =>
    JSON.stringify({ instance_id: id, model_name_or_path: 'coder', model_patch: PATCH }),
  )
  const folder = scratch({
    'run/results.json': { resolved: ['a'], no_logs: [] },
    'run/all_preds.jsonl': predictions.join('\n'),
  })
  await call('imports.run', { suite: 'suite', paths: [join(folder, 'run/results.json')] })
  expect((await call('suites.leaderboard', { suite: 'suite' })).caveats).toEqual([
    expect.stringContaining('too high'),
  ])
  await call('imports.run', { suite: 'suite', paths: [folder] })
  expect(await call('suites.leaderboard', { suite: 'suite' })).toMatchObject({
    caveats: [],
    models: [{ model: 'coder', passRate: 50 }],
  })
})

test("an agent's exit status tells giving up from a crash, and commands read as calls", async () => {
  const { importFiles, traces, call } = await openTestVault()
  await importFiles({
    'a.traj.json': trajectory('a', 'm', { exit_status: 'LimitsExceeded', submission: '' }),
    'b.traj.json': trajectory('b', 'm', {
      exit_status: 'APIConnectionError',
      submission: 'Connection reset',
    }),
  })
  expect(await traces()).toMatchObject([
    { status: 'failed', hasPatch: false },
    { status: 'error', hasPatch: false },
  ])
  expect((await call('traces.steps', { traceId: (await traces())[0].traceId })).items.slice(1)).toEqual([
    { role: 'assistant', text: 'Looking.', toolCalls: [{ id: null, name: 'bash', input: 'pytest' }] },
    { role: 'tool', tool: 'bash', text: '1 failed\n', failure: 'Exit code 1' },
  ])
})

test('a patch that was handed in after a crash keeps its verdict', async () => {
  const { importFiles, traces } = await openTestVault()
  await importFiles({
    'run/x-1.traj': { history: [], info: { exit_status: 'submitted (exit_error)', submission: PATCH } },
    'run/logs/x-1/report.json': report(true),
  })
  expect(await traces()).toMatchObject([{ status: 'failed', passed: true }])
})

test('the run folder is found above any number of plumbing folders, however bare the report', async () => {
  const { importFiles, traces } = await openTestVault()
  await importFiles({
    'run/trajs/x-1.traj.json': trajectory('x-1'),
    'run/eval/logs/x-1/report.json': { resolved: true },
  })
  expect(await traces()).toMatchObject([{ task: 'x-1', model: 'lab/coder', passed: true }])
})

test("the harness's summary joins the reports of its own model and run", async () => {
  const { call, traces } = await openTestVault()
  const folder = scratch({
    'logs/run_evaluation/try/lab__a-4.1/x-1/report.json': { 'x-1': report(true) },
    'lab__a-4.1.try.json': { resolved_ids: ['x-1'], unresolved_ids: [] },
    'lab__b.try.json': { resolved_ids: [], unresolved_ids: [], empty_patch_ids: ['x-1'] },
  })
  for (const piece of ['logs', 'lab__b.try.json', 'lab__a-4.1.try.json'])
    await call('imports.run', { suite: 'suite', paths: [join(folder, piece)] })
  expect(await traces()).toMatchObject([
    { model: 'lab/a-4.1', passed: true },
    { model: 'lab/b', passed: false },
  ])
})

test('a settings file is not a run of verdicts', async () => {
  const { importFiles } = await openTestVault()
  expect(await importFiles({ 'run/config.json': { debug: true, cache: false } })).toMatchObject({
    imported: 0,
  })
})
