import { describe, expect, test } from 'vitest'
import { openImports } from '#test/imports.ts'
import { scratch } from '#test/scratch.ts'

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
