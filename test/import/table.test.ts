import { expect, test } from 'vitest'
import { openTestVault } from '#test/vault.ts'

const CLEAN = 'task,model,score,passed,costUsd,output\ncafé,a,85.5,true,0.25,"5 €, or\n""so"""\nb,a,,,,\n'
const ROWS = [
  { task: 'café', model: 'a', score: 85.5, passed: true, costUsd: 0.25, output: '5 €, or\n"so"' },
  { task: 'b', model: 'a', score: null },
]

test.each([
  ['a byte-order mark and CRLF', 'r.csv', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', 'r.csv', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['Windows-1252', 'r.csv', Buffer.from(CLEAN.replace('€', '\x80'), 'latin1')],
  [
    'a title, semicolons and decimal commas',
    'r.csv',
    'sep=;\nMarch results;;\n\nTask;MODEL;Score;Passed;Cost USD;output\ncafé;a;85,5 %;yes;0,25;"5 €, or\n""so"""\n;;;;;\nb;a;N/A;;NaN;\n',
  ],
  [
    'tabs',
    'r.tsv',
    'task\tmodel\tscore\tpassed\tcost_usd\toutput\ncafé\ta\t85.5\tPASS\t$0.25\t"5 €, or\n""so"""\nb\ta\n',
  ],
  ['JSON', 'r.json', ROWS],
  ['JSON Lines', 'r.jsonl', ROWS.map((row) => JSON.stringify(row)).join('\r\n\r\n')],
])('a table with %s holds the same traces as the clean one', async (_, name, content) => {
  const { importFiles, traces } = await openTestVault()
  await importFiles({ 'clean.csv': CLEAN })
  expect(await traces()).toMatchObject([
    { task: 'café', score: 85.5, passed: true, costUsd: 0.25 },
    { score: null, passed: null, costUsd: null },
  ])
  expect(await importFiles({ [name]: content })).toMatchObject({ imported: 0, duplicates: 2, rejected: [] })
})

test('each bad row is named with its line and cause, and the good ones arrive', async () => {
  const { importFiles } = await openTestVault()
  const rows = [
    'task,model,score,output',
    'a,m,50,"two\nlines"',
    ',m,50,',
    'c,m,150,',
    'd,m,high,',
    'e,,50,',
    'f,m,50,x,y',
    'g,m,70,',
  ]
  const { imported, rejected } = await importFiles({ 'r.csv': rows.join('\n') })
  expect(imported).toBe(2)
  expect(rejected.map(({ where, reason }) => `${where}: ${reason}`)).toEqual([
    'line 4: task is empty.',
    'line 5: score "150" must be from 0 to 100.',
    'line 6: score "high" is not a number.',
    expect.stringMatching(/^line 7: model is empty/),
    expect.stringMatching(/^line 8: It has 5 cells/),
  ])
})

test('a verdict decides passed whatever the score, and an error has neither', async () => {
  const { importFiles, traces } = await openTestVault()
  await importFiles({
    'r.csv':
      'task,model,score,passed,status\na,m,40,true,\nb,m,100,false,\nc,m,,true,\nd,m,99,,timeout\ne,m,0,false,error',
  })
  expect((await traces()).map(({ score, passed }) => [score, passed])).toEqual([
    [40, true],
    [100, false],
    [100, true],
    [99, false],
    [null, null],
  ])
})

test('scores that may run from 0 to 1 wait for the user to say', async () => {
  const { importFiles, traces } = await openTestVault()
  const files = { 'r.csv': 'task,model,score\na,m,0.57\nb,m,1' }
  expect(await importFiles(files)).toMatchObject({
    imported: 0,
    rejected: [{ remedy: { code: 'choose-score-scale' } }],
  })
  await importFiles(files, { scoreScale: 1 })
  expect((await traces()).map(({ score }) => score)).toEqual([57, 100])
})

test('equal rows are repeated trials, and importing them again adds nothing', async () => {
  const { importFiles, call } = await openTestVault()
  const files = { 'r.csv': 'task,model,passed\na,m,true\na,m,true\na,m,false' }
  expect(await importFiles(files)).toMatchObject({ imported: 3 })
  const { head } = await call('vault.check', {})
  expect(await importFiles(files)).toMatchObject({ imported: 0, duplicates: 3 })
  expect((await call('vault.check', {})).head).toBe(head)
  expect(await importFiles(files, { suite: 'other' })).toMatchObject({ imported: 3 })
})

test('a given traceId is kept, and a different trace under it is rejected by name', async () => {
  const { importFiles, call } = await openTestVault()
  await importFiles({ 'r.csv': 'traceId,task,model,score,Team\nmine,a,m,50,blue' })
  await call('holdouts.reveal', { suite: 'suite' })
  expect((await call('traces.get', { traceId: 'mine' })).metadata).toEqual({ Team: 'blue' })
  expect(await importFiles({ 'r.csv': 'traceId,task,model,score\nmine,a,m,60' })).toMatchObject({
    imported: 0,
    rejected: [{ where: 'line 2', reason: expect.stringContaining('"mine" is taken') }],
  })
})

test('a later import can make a task a holdout, but never public', async () => {
  const { importFiles, traces } = await openTestVault()
  await importFiles({ 'r.csv': 'task,model,split\na,m,public\nb,m,' })
  const { warnings } = await importFiles({ 'r.csv': 'task,model,split\na,n,holdout\nb,n,public' })
  expect((await traces()).map(({ split }) => split)).toEqual(Array(4).fill('holdout'))
  expect(warnings).toHaveLength(2)
})

test.each([
  ['a decimal comma elsewhere', 'task;model;inputTokens;costUsd\na;m;12.000;0,5', [12000, 0.5]],
  ['a decimal point elsewhere', 'task;model;inputTokens;costUsd\na;m;12.000;0.5', [12, 0.5]],
  ['a grouped count', 'task;model;inputTokens;costUsd\na;m;1.200;1.250', [1200, 1250]],
  ['a count grouped by commas', 'task\tmodel\tinputTokens\tcostUsd\na\tm\t1,200\t1,250', [1200, 1250]],
  ['the usual mark', 'task;model;inputTokens;costUsd\na;m;7.000;1,250', [7000, 1.25]],
])('a mark before three digits is settled by %s', async (_, table, expected) => {
  const { importFiles, traces } = await openTestVault()
  await importFiles({ 'r.csv': table })
  expect((await traces()).map(({ inputTokens, costUsd }) => [inputTokens, costUsd])).toEqual([expected])
})

test('the delimiter alone never makes a cost a thousand times larger', async () => {
  const { importFiles } = await openTestVault()
  const files = { 'a.csv': 'task;model;costUsd\na;m;1.250', 'b.csv': 'task,model,costUsd\na,m,"1,250"' }
  const reason = expect.stringContaining('or a thousands separator')
  expect(await importFiles(files)).toMatchObject({ imported: 0, rejected: [{ reason }, { reason }] })
})

test('thousands of zeros do not hide that scores run from 0 to 1', async () => {
  const { importFiles } = await openTestVault()
  expect(await importFiles({ 'r.csv': `task,model,score\n${'a,m,0\n'.repeat(5001)}b,m,0.9` })).toMatchObject({
    imported: 0,
    rejected: [{ where: 'line 5003', remedy: { code: 'choose-score-scale' } }],
  })
})

test('a stray quote does not swallow rows in silence', async () => {
  const { importFiles } = await openTestVault()
  const rows = [
    'task\tmodel\toutput',
    'a\tm\t"Well, I',
    'b\tm\tplain',
    'c\tm\tsaid "no" twice',
    'd\tm\t5" nail',
  ]
  expect(await importFiles({ 'r.tsv': rows.join('\n') })).toMatchObject({
    imported: 1,
    rejected: [{ where: 'line 2', reason: expect.stringContaining('lines up to 4') }],
  })
})

test('a row that stops short is pointed out', async () => {
  const { importFiles } = await openTestVault()
  const { warnings } = await importFiles({ 'r.csv': 'task,model,score,output\na,m,85,fine\nb,m,8' })
  expect(warnings).toMatchObject([{ message: expect.stringContaining('line 3') }])
})

test('units in brackets, spaces after commas and a NUL in a cell are read', async () => {
  const { importFiles, traces, call } = await openTestVault()
  await importFiles({ 'r.csv': 'Task, Model, Score (%), Latency (ms), Output\na, m, 85, 120, "one, two\0"' })
  expect(await call('traces.get', { traceId: (await traces())[0].traceId })).toMatchObject({
    score: 85,
    latencyMs: 120,
    output: 'one, two\0',
  })
})

test('ids too long for a JSON number are refused, not merged', async () => {
  const { importFiles } = await openTestVault()
  expect(await importFiles({ 'r.jsonl': '{"task":9007199254740993,"model":"m"}' })).toMatchObject({
    imported: 0,
    rejected: [{ reason: expect.stringContaining('in quotes') }],
  })
})
