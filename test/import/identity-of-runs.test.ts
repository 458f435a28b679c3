import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { inspectLog, inspectSample, PATCH, report, trajectory } from '#test/fixtures.ts'
import { openImports } from '#test/imports.ts'
import { scratch, writeFiles } from '#test/scratch.ts'

const suite = 'suite'
const ASKS = { imported: 0, import: null, rejected: [{ remedy: { code: 'replace-or-add' } }] }

describe("a run's files", () => {
  const verdicts = (first) => ({ 'eval_results.json': { 'x-1': first, 'x-2': false } })

  test('verdicts that nothing names are asked about, and those of two named models stay apart', async () => {
    const { upload, importFiles, board, call } = await openImports()
    const unnamed = { imported: 0, rejected: [{ remedy: { code: 'name-run-model' } }] }
    expect(await upload(verdicts(true))).toMatchObject(unnamed)
    expect(await importFiles({ 'Downloads/eval_results.json': { 'x-1': true } })).toMatchObject(unnamed)
    expect(await call('suites.list', {})).toEqual([])

    await upload(verdicts(true), { model: 'a' })
    await upload(verdicts(false), { model: 'b' })
    expect(await upload(verdicts(true))).toMatchObject(unnamed)
    expect(await importFiles({ 'a/eval_results.json': verdicts(true)['eval_results.json'] })).toMatchObject({
      imported: 0,
    })
    expect(await board()).toEqual({ a: [2, 50], b: [2, 0] })

    expect(await upload(verdicts(false), { model: 'a' })).toMatchObject(ASKS)
    for (const _ of [1, 2]) await upload(verdicts(false), { model: 'a', changedRows: 'add' })
    expect(await board()).toEqual({ a: [4, 25], b: [2, 0] })
  })

  const harnessRun = (model, run, trajectories, resolved) => {
    const flat = model.replace('/', '__')
    return {
      ...Object.fromEntries(
        ['x-1', 'x-2', 'x-3'].map((id) => [
          `${trajectories}/${id}/${id}.traj.json`,
          trajectory(id, model, { run }),
        ]),
      ),
      [`logs/run_evaluation/${run}/${flat}/x-1/report.json`]: { 'x-1': report(resolved) },
      [`logs/run_evaluation/${run}/${flat}/x-2/report.json`]: { 'x-2': report(false) },
      [`${flat}.${run}.json`]: {
        resolved_ids: resolved ? ['x-1'] : [],
        unresolved_ids: resolved ? ['x-2'] : ['x-1', 'x-2'],
        error_ids: ['x-3'],
      },
    }
  }

  test.each([
    ['beside them', '.', 'try'],
    ['in a sibling folder', 'trajectories', '2026-03'],
    ['in a folder of their own', 'runs/first', 'v1.2'],
  ])("trajectories %s join the harness's verdicts, by either route", async (_, folder, run) => {
    const files = {
      ...harnessRun('lab/a-4.1', run, folder, true),
      'results.json':
        folder === 'runs/first' ? undefined : { resolved: ['x-1'], generated: ['x-1', 'x-2', 'x-3'] },
    }
    const inFolder = Object.fromEntries(
      Object.entries(files)
        .filter(([, each]) => each)
        .map(([path, each]) => [join('work', path), each]),
    )
    for (const route of ['importFiles', 'upload']) {
      const vault = await openImports()
      expect(await vault[route](inFolder)).toMatchObject({ imported: 3, rejected: [] })
      expect(await vault.board()).toEqual({ 'lab/a-4.1': [3, 33.3] })
    }
  })

  test("two models' and two runs' verdicts in one folder each find their own trajectories", async () => {
    const { importFiles, board, call, traces } = await openImports()
    await importFiles({
      ...harnessRun('lab/a', 'one', 'one', true),
      ...harnessRun('lab/a', 'two', 'two', false),
      ...harnessRun('lab/b', 'one', 'b', false),
    })
    expect(await board()).toEqual({ 'lab/a': [6, 16.7], 'lab/b': [3, 0] })
    const { traceId } = (await traces()).find(({ passed }) => passed)
    expect((await call('traces.get', { traceId })).origins[0].file).toContain('/one/x-1/')
  })

  const IDS = ['x-1', 'x-2']
  const patchOf = (tag) => `${PATCH}+${tag}\n`
  const agentRun = (folder, model, tag) =>
    Object.fromEntries(
      IDS.map((id) => {
        const { info, ...rest } = trajectory(id, model, { run: tag })
        return [`${folder}/${id}/${id}.traj.json`, { ...rest, info: { ...info, submission: patchOf(tag) } }]
      }),
    )
  const evaluation = (model, run, resolved, { tag = null, errors = [] } = {}) => {
    const flat = model.replace('/', '__')
    const ended = IDS.filter((id) => !errors.includes(id))
    const logs = (tag ? ended : []).flatMap((id) => [
      [`logs/run_evaluation/${run}/${flat}/${id}/report.json`, { [id]: report(resolved.includes(id)) }],
      [`logs/run_evaluation/${run}/${flat}/${id}/patch.diff`, patchOf(tag)],
    ])
    const lists = {
      resolved_ids: resolved,
      unresolved_ids: ended.filter((id) => !resolved.includes(id)),
      error_ids: errors,
    }
    return { ...Object.fromEntries(logs), [`${flat}.${run}.json`]: lists }
  }

  test.each([
    ['v', 'retry'],
    ['v', 'again'],
    [null, 'retry'],
    [null, 'again'],
  ])(
    'a retry of the tests that never ended is no further attempt (logs: %s, run id: %s)',
    async (tag, run) => {
      const { importIn, board } = await openImports()
      const files = {
        ...agentRun('out', 'm', 'v'),
        ...evaluation('m', 'first', ['x-1'], { tag, errors: ['x-2'] }),
        ...evaluation('m', run, IDS, { tag }),
      }
      for (const _ of [1, 2]) expect(await importIn(files)).toMatchObject({ rejected: [] })
      expect(await board()).toEqual({ m: [2, 100] })
    },
  )

  test('another evaluation of the same patches is asked about where it disagrees', async () => {
    const { importIn, board } = await openImports()
    await importIn({ ...agentRun('out', 'm', 'v'), ...evaluation('m', 'one', [], { tag: 'v' }) })
    const again = evaluation('m', 'two', ['x-1'], { tag: 'v' })
    expect((await importIn(again)).rejected[0]).toMatchObject(ASKS.rejected[0])
    await importIn(again, { changedRows: 'replace' })
    expect(await board()).toEqual({ m: [2, 50] })
  })

  test.each([
    [undefined, [4, 75]],
    ['replace', [2, 50]],
  ])('a rerun into the same folder keeps its own verdicts (%s)', async (changedRows, figures) => {
    const { importIn, board } = await openImports()
    await importIn({ ...agentRun('out', 'm', 'v1'), ...evaluation('m', 'r', IDS, { tag: 'v1' }) })
    for (const _ of [1, 2])
      await importIn(
        { ...agentRun('out', 'm', 'v2'), ...evaluation('m', 'r', ['x-1'], { tag: 'v2' }) },
        { changedRows },
      )
    expect(await board()).toEqual({ m: figures })
  })

  test('a results file that is written back to what it was counts as it now reads', async () => {
    const { importIn, board } = await openImports()
    for (const resolved of [IDS, [], IDS])
      await importIn({ ...agentRun('out', 'm', 'v'), ...evaluation('m', 'r', resolved) })
    expect(await board()).toEqual({ m: [2, 100] })
  })

  test("two providers of one model find their verdicts, and two seeds' are never guessed", async () => {
    const { importFiles, board } = await openImports()
    await importFiles({
      ...agentRun('a', 'azure/gpt-4.1', 'a'),
      ...agentRun('o', 'openai/gpt-4.1', 'o'),
      ...evaluation('azure/gpt-4.1', 'x', IDS),
      ...evaluation('openai/gpt-4.1', 'x', []),
    })
    expect(await board()).toEqual({ 'azure/gpt-4.1': [2, 100], 'openai/gpt-4.1': [2, 0] })
    const seeds = { ...agentRun('seed1', 'm', '1'), ...agentRun('seed2', 'm', '2') }
    expect(
      (await importFiles({ ...seeds, ...evaluation('m', 'friday', IDS) }, { suite: 'seeds' })).rejected[0]
        .reason,
    ).toContain('Several runs of m')
    const withLogs = {
      ...seeds,
      ...evaluation('m', 'friday', ['x-1'], { tag: '1', errors: ['x-2'] }),
      ...evaluation('m', 'monday', [], { tag: '2' }),
    }
    expect(await importFiles(withLogs, { suite: 'logs' })).toMatchObject({ imported: 4, rejected: [] })
    expect(await board('logs')).toEqual({ m: [4, 25] })
  })

  test('a run is recognised after it came by way of an export', async () => {
    const [first, second] = [await openImports(), await openImports()]
    const root = scratch({ ...agentRun('out', 'm', 'v'), ...evaluation('m', 'r', ['x-1'], { tag: 'v' }) })
    await first.importFiles({}, { paths: [root], split: 'public' })
    const { out } = await first.call('exports.traces', { suite, format: 'jsonl', out: scratch() })
    for (const path of [out, root]) await second.importFiles({}, { paths: [path] })
    expect(await second.board()).toEqual({ m: [2, 50] })
  })

  test('a run whose folder was renamed is the same run, and its later verdicts join it', async () => {
    const { importFiles, board } = await openImports()
    const root = scratch({
      'first/x-1.traj.json': trajectory('x-1'),
      'first/preds.json': { 'x-1': { model_name_or_path: 'run', model_patch: PATCH } },
    })
    await importFiles({}, { paths: [root] })
    renameSync(join(root, 'first'), join(root, 'second'))
    writeFiles(root, { 'second/logs/x-1/report.json': report(true) })
    expect(await importFiles({}, { paths: [root] })).toMatchObject({ imported: 0, joined: 1, duplicates: 2 })
    expect(await board()).toEqual({ 'lab/coder': [1, 100] })
  })

  test('two lists of predictions in one folder are two attempts, even where their patches are equal', async () => {
    const { importFiles } = await openImports()
    const list = [{ instance_id: 'x-1', model_name_or_path: 'm', model_patch: PATCH }]
    expect(await importFiles({ 'r/first.json': list, 'r/second.json': list })).toMatchObject({ imported: 2 })
    expect(
      await importFiles({ 's/preds.json': list, 's/all_preds.json': list }, { suite: 'other' }),
    ).toMatchObject({ imported: 1 })
  })
})

describe("Inspect's tasks", () => {
  const log = (model, id, input, task_args = {}) => ({
    'log.json': inspectLog([inspectSample(id, { input })], { model, task_args }),
  })

  test.each([
    ['another question at a position', 2, 1, 'Name a river.', {}],
    ['another question under other arguments', 2, 'capital', 'Name a river.', { subject: 'rivers' }],
    ['the same question under other arguments', 1, 1, 'Name a city.', { temperature: 1 }],
    ['a question that is wrapped', 1, 'capital', 'Think first. Name a city.', { reasoning: true }],
    ['a reworded question under its own id', 1, 'capital', 'Name one city.', {}],
    ["a benchmark's instance under another prompt", 1, 'lab__sums-12', 'Mend it.', { agent: 'other' }],
  ])('%s leaves %i', async (_, tasks, id, input, args) => {
    const { importFiles, call } = await openImports()
    for (const files of [
      log('a', id, 'Name a city.'),
      log('b', id, input, args),
      log('c', id, input, args),
      log('b', id, input, args),
    ])
      await importFiles(files)
    expect(await call('suites.list', {})).toMatchObject([{ tasks, traces: 3 }])
  })
})

test("Inspect's question under other arguments, with another target, is another task", async () => {
  const { importFiles, call } = await openImports()
  for (const [model, target] of [
    ['a', 'Oslo'],
    ['b', 'Bern'],
    ['c', 'Bern'],
  ])
    await importFiles({
      'log.json': inspectLog([inspectSample(1, { input: 'Name the capital.', target })], {
        model,
        task_args: { target },
      }),
    })
  expect(await call('suites.list', {})).toMatchObject([{ tasks: 2, traces: 3 }])
})
