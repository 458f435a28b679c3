import { cpSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { inspectLog, inspectSample, PATCH, report, trajectory } from '#test/fixtures.ts'
import { openImports } from '#test/imports.ts'
import { ROOT } from '#test/paths.ts'
import { scratch, writeFiles } from '#test/scratch.ts'
import { startCore } from '#test/vault.ts'

const suite = 'suite'
const sheet = (...rows) => ['task,model,passed', ...rows].join('\n')
const ASKS = { imported: 0, import: null, rejected: [{ remedy: { code: 'replace-or-add' } }] }

describe('rows without an id', () => {
  const THREE = { 'a.csv': sheet('t,m,pass'), 'b.csv': sheet('t,m,pass'), 'c.csv': sheet('t,m,fail') }

  test('files that come together are separate attempts, and come again as duplicates from anywhere', async () => {
    const { importFiles, upload, board } = await openImports()
    await importFiles(THREE)
    expect(await importFiles(THREE)).toMatchObject({ import: null, duplicates: 3, rejected: [] })
    expect(await upload(THREE)).toMatchObject({ import: null, duplicates: 3, rejected: [] })
    expect(await board()).toEqual({ m: [3, 66.7] })
  })

  test('a changed sheet is refused whole until the user says that it corrects or adds', async () => {
    for (const [changedRows, figures] of [
      ['replace', [2, 100]],
      ['add', [4, 75]],
    ]) {
      const { importFiles, board, check } = await openImports()
      await importFiles({ 'r.csv': sheet('a,m,pass', 'b,m,fail') })
      const corrected = scratch({ 'r.csv': sheet('a,m,pass', 'b,m,pass') })
      expect(
        await importFiles({ 'new.csv': sheet('a,n,pass'), 'r.csv': sheet('a,m,pass', 'b,m,pass') }),
      ).toMatchObject(ASKS)
      for (const _ of [1, 2]) await importFiles({}, { paths: [corrected], changedRows })
      expect(await board()).toEqual({ m: figures })
      await check()
    }
  })

  test("a third run is asked about, though each of its rows equals one of the first two runs'", async () => {
    const { importFiles } = await openImports()
    await importFiles({ '1.csv': sheet('a,m,pass', 'b,m,pass'), '2.csv': sheet('a,m,fail', 'b,m,fail') })
    expect(await importFiles({ '3.csv': sheet('a,m,pass', 'b,m,fail') })).toMatchObject(ASKS)
  })

  test('a correction reaches only its own file, whatever its rows equal in others', async () => {
    const { importIn, board } = await openImports()
    await importIn(THREE)
    expect(await importIn({ 'c.csv': sheet('t,m,pass') })).toMatchObject(ASKS)
    expect(await importIn({ 'c.csv': sheet('t,m,pass') }, { changedRows: 'replace' })).toMatchObject({
      replaced: 1,
    })
    expect(await board()).toEqual({ m: [3, 100] })
  })

  test('an equal file under another name is a copy, unless the user says that it adds', async () => {
    const { importIn, board } = await openImports()
    await importIn({ 'a.csv': THREE['a.csv'] })
    expect(await importIn({ 'b.csv': THREE['b.csv'] })).toMatchObject({
      duplicates: 1,
      warnings: [{ remedy: { code: 'add-equal-rows' } }],
    })
    for (const _ of [1, 2]) await importIn({ 'b.csv': THREE['b.csv'] }, { changedRows: 'add' })
    expect(await board()).toEqual({ m: [2, 100] })
  })

  test('a file that grew adds its new rows, and rows with another seed are plainly further attempts', async () => {
    const { importIn, importFiles } = await openImports()
    await importIn(THREE)
    expect(await importIn({ 'a.csv': sheet('t,m,pass', 't,m,fail', 'u,m,pass') })).toMatchObject({
      imported: 2,
      duplicates: 1,
    })
    for (const [seed, passed] of [
      [1, true],
      [2, false],
    ])
      expect(
        await importFiles({ 'r.json': [{ task: 't', model: 'n', runSeed: seed, passed }] }),
      ).toMatchObject({ imported: 1 })
  })

  test('one more column mapped completes the same traces, and leaving it out again loses nothing', async () => {
    const { importFiles, traces } = await openImports()
    const files = { 'r.csv': 'task,model,passed,spend,area\na,m,pass,0.5,billing' }
    await importFiles(files)
    expect(await importFiles(files, { columns: { spend: 'costUsd', area: 'domain' } })).toMatchObject({
      imported: 0,
      joined: 1,
    })
    await importFiles(files)
    expect(await traces()).toMatchObject([{ costUsd: 0.5 }])
  })

  test('a corrected score keeps the grade, a corrected answer is a new trace, and a graded answer is not replaced', async () => {
    const { call, importIn, traces, check } = await openImports()
    const rows = (...cells) => ({ 'r.csv': ['task,model,score,output', ...cells].join('\n') })
    await importIn(rows('a,m,40,Oslo', 'b,m,40,Bern', 'c,m,40,Rome', 'd,m,40,Doubled'))
    const [a, b, c] = await traces()
    for (const { traceId } of [a, c]) await call('grades.save', { traceId, outcome: 'partial', note: 'Mine' })

    const result = await importIn(rows('a,m,90,Oslo', 'b,m,90,Basel', 'c,m,90,Milan'), {
      changedRows: 'replace',
    })
    expect(result).toMatchObject({
      replaced: 3,
      rejected: [{ where: 'line 4', reason: expect.stringContaining('reviewers') }],
    })
    expect(
      (await traces()).map(({ task, score, traceId }) => [
        task,
        score,
        [a, b, c].some((old) => old.traceId === traceId),
      ]),
    ).toEqual([
      ['a', 90, true],
      ['c', 40, true],
      ['b', 90, false],
    ])
    await check()
    expect(await call('imports.withdraw', { suite, import: result.import, reason: 'Wrong' })).toMatchObject({
      traces: 1,
      restored: 2,
    })
    expect((await traces()).map(({ score }) => score)).toEqual([40, 40, 40, 40])
    await check()
  })

  test('an earlier sheet can be restored, and imported beside its correction', async () => {
    const [first, second] = ['pass', 'fail'].map((result) => sheet('a,m,pass', `b,m,${result}`))
    for (const name of ['1.csv', '2.csv']) {
      const { importIn, board } = await openImports()
      await importIn({ '1.csv': first })
      await importIn({ [name]: second }, { changedRows: 'replace' })
      if (name === '1.csv') expect(await importIn({ '1.csv': first })).toMatchObject(ASKS)
      else
        for (const changedRows of [undefined, 'replace'])
          await importIn({ '1.csv': first, '2.csv': second }, { changedRows })
      expect(await board()).toEqual({ m: [2, 50] })
      await importIn({ '1.csv': first }, { changedRows: 'replace' })
      expect(await board()).toEqual({ m: [2, 100] })
    }
  })

  test.each([
    ['deleted', ['a,m,pass'], [1, 100]],
    ['renamed', ['a,m,pass', 'b,m,fail'], [2, 50]],
  ])('a row that was %s is asked about', async (_, rows, figures) => {
    const { importIn, board } = await openImports()
    await importIn({ 'r.csv': sheet('a,m,pass', 'bb,m,fail') })
    expect(await importIn({ 'r.csv': sheet(...rows) })).toMatchObject(ASKS)
    await importIn({ 'r.csv': sheet(...rows) }, { changedRows: 'replace' })
    expect(await importIn({ 'r.csv': sheet(...rows) })).toMatchObject({ import: null, rejected: [] })
    expect(await board()).toEqual({ m: figures })
  })

  test('another column as the task is asked about, and each further mapping keeps the last', async () => {
    const { importIn, traces } = await openImports()
    const files = { 'r.csv': 'key,name,model,passed,money,wall\n1,one,m,pass,0.5,2' }
    await importIn(files, { columns: { key: 'task' } })
    expect(await importIn(files, { columns: { name: 'task' } })).toMatchObject(ASKS)
    await importIn(files, { columns: { name: 'task' }, changedRows: 'replace' })
    await importIn(files, { columns: { name: 'task', money: 'costUsd' } })
    await importIn(files, { columns: { name: 'task', wall: 'latencySeconds' } })
    expect(await traces()).toMatchObject([{ task: 'one', costUsd: 0.5, latencyMs: 2000 }])
  })

  test('withdrawing a correction brings back no row that the next correction lacks too', async () => {
    const { call, importIn, board, check } = await openImports()
    await importIn({ 'r.csv': sheet('a,m,pass', 'b,m,pass', 'c,m,pass') })
    const middle = await importIn({ 'r.csv': sheet('a,m,pass', 'b,m,fail') }, { changedRows: 'replace' })
    await importIn({ 'r.csv': sheet('a,m,fail', 'b,m,fail') }, { changedRows: 'replace' })
    await call('imports.withdraw', { suite, import: middle.import, reason: 'Wrong' })
    expect(await board()).toEqual({ m: [2, 0] })
    await check()
  })

  test("an error's cause is read, and a rerun in another file makes up for a fault without dates", async () => {
    const { call, importIn } = await openImports()
    const head = 'task,model,passed,status,error\n'
    await importIn({
      '1.csv': `${head}a,m,pass,,\nb,m,,error,prompt is too long: 210000 tokens\nc,m,,error,502\nd,m,pass,,`,
    })
    const bounds = async () => (await call('suites.leaderboard', { suite })).models[0].bounds
    expect(await bounds()).toEqual([50, 75])
    await importIn({ '2.csv': `${head}c,m,pass,,` }, { changedRows: 'add' })
    expect(await bounds()).toEqual([75, 75])
  })

  test('a column of full marks gives the scale, and a footer may say what it averages', async () => {
    const { importFiles, board } = await openImports()
    await importFiles({
      'r.csv': 'task,model,score,max_score\na,m,15,20\nb,m,4,4\nAverage (all tasks),m,9.5,',
    })
    expect(await board()).toEqual({ m: [2, 87.5] })
  })

  test.each([
    ['rewritten', 'Name a river.', 'a', ['b']],
    ['wrapped', 'Think first. Name a city.', 'a', ['a', 'b']],
    ["of a benchmark's instance", 'Name a river.', 'lab__sums-12', ['a', 'b']],
  ])('answers to a prompt that a later file has %s', async (_, prompt, task, counted) => {
    const { importFiles, board } = await openImports()
    await importFiles({ '1.json': [{ task, model: 'a', prompt: 'Name a city.', passed: true }] })
    await importFiles({ '2.json': [{ task, model: 'b', prompt, passed: false }] })
    expect(
      Object.entries(await board()).flatMap(([model, [, score]]) => (score === null ? [] : model)),
    ).toEqual(counted)
  })

  test('a file without a model is an attempt by each model that the user names for it', async () => {
    const { importFiles, board } = await openImports()
    for (const model of ['a', 'b', 'a']) await importFiles({ 'r.csv': 'task,passed\nt,pass' }, { model })
    expect(await board()).toEqual({ a: [1, 100], b: [1, 100] })
  })
})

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

describe('a withdrawal', () => {
  test("takes the mistaken file's prompts and labels off the tasks, and leaves what a kept import also held", async () => {
    const { call, importFiles, traces, check } = await openImports()
    await importFiles({ 'old.csv': 'task,model,score,domain\na,m,20,billing' }, { split: 'public' })
    const wrong = await importFiles({
      'wrong.csv':
        'task,model,score,split,category,prompt\na,n,30,holdout,Wrong,Wrong prompt\nb,n,40,,,\nc,n,50,,,',
    })
    await importFiles({ 'right.csv': 'task,model,score,difficulty\na,o,60,hard\nb,n,40,' })

    expect(await call('imports.withdraw', { suite, import: wrong.import, reason: 'Wrong' })).toMatchObject({
      traces: 2,
      kept: 1,
      tasks: 1,
    })
    const { packet } = await call('tasks.get', { suite, task: 'a' })
    expect({ ...packet, canary: undefined }).toEqual({
      split: 'public',
      domain: 'billing',
      difficulty: 'hard',
    })
    const left = await Promise.all((await traces()).map(({ traceId }) => call('traces.get', { traceId })))
    expect(left.map(({ task, score }) => [task, score])).toEqual([
      ['a', 20],
      ['b', 40],
      ['a', 60],
    ])
    expect(JSON.stringify(left)).not.toMatch(/Wrong prompt|wrong\.csv/)
    await check()
  })

  test("of a run's trajectories leaves its verdicts", async () => {
    const { call, importIn, traces, check } = await openImports()
    const first = await importIn({ 'run/x-1.traj.json': trajectory('x-1') })
    await importIn({ 'run/logs/x-1/report.json': report(true) })
    await call('imports.withdraw', { suite, import: first.import, reason: 'Wrong' })
    expect(await traces()).toMatchObject([{ model: 'run', passed: true, hasPatch: false }])
    await check()
  })

  test('leaves an empty suite, which can be deleted and made again, and no other can', async () => {
    const { call, importFiles, check } = await openImports()
    const files = { 'r.csv': sheet('t,m,pass') }
    await importFiles(files)
    await importFiles(files)
    await expect(call('suites.delete', { suite })).rejects.toThrow('has traces')
    await call('imports.withdraw', { suite, import: 1, reason: 'Wrong' })
    await call('suites.delete', { suite })
    expect(await call('suites.list', {})).toEqual([])
    await importFiles(files)
    expect(await call('suites.list', {})).toMatchObject([{ traces: 1 }])
    await check()
  })
})

test('files that vault format 15 imported are recognised, and mended where they now read better', async () => {
  const folder = scratch()
  cpSync(join(ROOT, 'test/released/imports-15'), folder, { recursive: true })
  const { call } = startCore()
  await call('vault.unlock', { vault: join(folder, 'vault'), passphrase: 'released sample' })
  const listed = async () => (await call('traces.list', { suite, limit: 100 })).items
  const before = await listed()
  const again = () => call('imports.run', { suite, paths: [join(folder, 'files')] })

  expect(await again()).toMatchObject({ imported: 0, rejected: [] })
  expect(await again()).toMatchObject({ imported: 0, joined: 0, import: null })
  const after = await listed()
  expect(after.map(({ traceId }) => traceId)).toEqual(before.map(({ traceId }) => traceId))
  const figures = (traces) =>
    ['sheet', 'quiz/1', 'x-1']
      .map((id) => traces.find(({ task }) => task === id))
      .map(({ costUsd, outputTokens }) => [costUsd, outputTokens])
  expect([figures(before), figures(after)]).toEqual([
    [
      [null, null],
      [null, 5],
      [0, null],
    ],
    [
      [0.25, null],
      [null, 105],
      [null, null],
    ],
  ])
  expect((await call('vault.check', {})).problems).toEqual([])
})
