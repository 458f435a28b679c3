import { describe, expect, test } from 'vitest'
import { carry } from '#core/sources/task-lists/promptfoo-assertions.ts'
import { inspectLog, inspectSample } from '#test/fixtures.ts'
import { openImports } from '#test/imports.ts'
import { scratch } from '#test/scratch.ts'

const said = ({ warnings }) => warnings.map(({ message }) => message).join('\n')

describe('a table', () => {
  test.each([
    [[1, 5], '1\nb,m,4', [0, 75]],
    [10, '10\nb,m,"7,5"', [100, 75]],
    [[-1, 1], '-1\nb,m,0.5', [0, 75]],
  ])('of ratings waits for its scale, such as %j', async (scoreScale, cells, scores) => {
    const { importFiles, traces } = await openImports()
    const files = { 'r.csv': `task,model,score\na,m,${cells}\nTotal,,35` }
    expect(await importFiles(files)).toMatchObject({
      imported: 0,
      rejected: [{ remedy: { code: 'choose-score-scale' } }],
    })
    await importFiles(files, { scoreScale })
    expect((await traces()).map(({ score }) => score)).toEqual(scores)
  })

  test.each([
    ['under all rows', 'a,m,20\nb,m,60\nAverage,,40', ['a', 'b']],
    [
      'for each model',
      'a,m,20\nb,m,60\naverage,m,40\na,n,50\nb,n,50\nAverage,n,50\nGrand total,,180',
      ['a', 'b', 'a', 'b'],
    ],
    [
      'but not a task of that name',
      'sum,m,20\nAverage,m,90\nmedian,m,60\ntotal,m,100',
      ['sum', 'Average', 'median', 'total'],
    ],
  ])('leaves out a row of totals %s', async (_, rows, tasks) => {
    const { importFiles, traces } = await openImports()
    expect(await importFiles({ 'r.csv': `task,model,score\n${rows}` })).toMatchObject({ rejected: [] })
    expect((await traces()).map(({ task }) => task)).toEqual(tasks)
  })

  test('says where its own average is not that of its rows', async () => {
    const { importFiles } = await openImports()
    expect(said(await importFiles({ 'r.csv': 'task,model,score\na,m,20\nb,m,60\nAverage,,75' }))).toContain(
      'is 75, but the rows give 40.0',
    )
  })

  test('has one model for names that differ only in case, in one import or several', async () => {
    const { importFiles, board } = await openImports()
    await importFiles({ 'r.csv': 'task,model,passed\na,GPT-4o,yes\nb,gpt-4o,no' })
    await importFiles({ 'r.csv': 'task,model,passed\nc,Gpt-4O,yes' })
    expect(await board()).toEqual({ 'GPT-4o': [3, 66.7] })
  })

  test('has its plain headers guessed, unless their cells or the user say otherwise', async () => {
    const { call, importFiles, traces } = await openImports()
    const files = { 'r.csv': 'Task ID,Model name,Correct,Cost ($),Duration (s),Latency\na,m,yes,0.25,1.5,7' }
    const { guessedColumns } = await call('imports.preview', { suite: 'suite', paths: [scratch(files)] })
    expect(Object.values(guessedColumns)).toEqual(['task', 'model', 'passed', 'costUsd', 'latencySeconds'])
    await importFiles(files)
    await importFiles(files, { suite: 'chosen', columns: { 'cost ($)': 'metadata' } })
    await importFiles({ 'r.csv': 'task,model,cost\na,m,high' }, { suite: 'words' })
    expect([await traces(), await traces('chosen'), await traces('words')].flat()).toMatchObject([
      { passed: true, costUsd: 0.25, latencyMs: 1500 },
      { costUsd: null, latencyMs: 1500 },
      { costUsd: null },
    ])
  })

  test.each([
    [
      'scores',
      'a,easy,80,20,50\nb,hard,40,,40\nAverage,,60,20,45',
      { 'gpt-4o': [2, 60], 'qwen3-max': [1, 20] },
    ],
    ['verdicts', 'a,easy,pass,1,1\nb,hard,✗,0,0', { 'gpt-4o': [2, 50], 'qwen3-max': [2, 50] }],
  ])('may have a column of %s for each model', async (_, rows, figures) => {
    const { importFiles, board } = await openImports()
    expect(await importFiles({ 'r.csv': `task,difficulty,gpt-4o,qwen3-max,Mean\n${rows}` })).toMatchObject({
      rejected: [],
    })
    expect(await board()).toEqual(figures)
  })

  test('that says public loses to an import that says holdout', async () => {
    const { importFiles, traces } = await openImports()
    expect(
      said(await importFiles({ 'r.csv': 'task,model,split\na,m,public' }, { split: 'holdout' })),
    ).toContain('stricter')
    expect(await traces()).toMatchObject([{ split: 'holdout' }])
  })
})

describe('an Inspect log', () => {
  test('has one key of an object-valued score chosen, by itself where no other score has it', async () => {
    const { importFiles, traces } = await openImports()
    const scores = { form: { value: { strict: true, loose: 'I' } }, tone: { value: { strict: 0.25 } } }
    const files = { 'log.json': inspectLog([inspectSample(1, { scores })]) }
    expect(said(await importFiles(files))).toContain('form.strict, form.loose')
    expect(await importFiles(files, { scorer: 'strict' })).toMatchObject({
      rejected: [{ reason: expect.stringContaining('form.strict, tone.strict') }],
    })
    for (const [scorer, score] of [
      ['form.strict', 100],
      ['loose', 0],
      ['tone', 25],
      ['form.strict', 100],
    ]) {
      await importFiles(files, { scorer })
      expect(await traces()).toMatchObject([{ score }])
    }
  })

  test.each([
    [{ total_tokens: 115 }, 105],
    [{ output_tokens: 105, total_tokens: 115 }, 105],
    [{ output_tokens: 500, total_tokens: 610 }, 600],
  ])('counts reasoning tokens once in %j', async (usage, outputTokens) => {
    const { importFiles, traces } = await openImports()
    const model_usage = {
      'lab/small': { input_tokens: 10, output_tokens: 5, reasoning_tokens: 100, ...usage },
    }
    await importFiles({ 'log.json': inspectLog([inspectSample(1, { model_usage })]) })
    expect(await traces()).toMatchObject([{ inputTokens: 10, outputTokens }])
  })
})

test("a SWE-bench summary's rate is ours, and where it isn't, both are said with the reason", async () => {
  const { importFiles, board } = await openImports()
  const ids = (...numbers) => numbers.map((number) => `x-${number}`)
  const summary = {
    total_instances: 10,
    resolved_instances: 4,
    resolved_ids: ids(0, 1, 2, 3),
    unresolved_ids: ids(4, 5),
    error_ids: ids(6, 7, 8, 9),
  }
  expect(await importFiles({ 'a.1.json': summary })).toMatchObject({ warnings: [] })
  expect(said(await importFiles({ 'b.1.json': { ...summary, infra_failure_ids: ids(8, 9) } }))).toMatch(
    /own rate, 4 of 10, is 40.0, and Holdfast's score is 50.0. Holdfast counts 2 attempts as missing/,
  )
  expect(await board()).toEqual({ a: [10, 40], b: [10, 50] })
})

test.each([
  ['"2,400", per month', ['2,400', 'per month']],
  ['say ""so"",  "a \\"b\\", c" ,"d ""e""",', ['say ""so""', 'a "b", c', 'd "e"']],
])("a comma in quotes is part of a value in promptfoo's list %s", (value, values) => {
  const patternOf = (list) => carry({ type: 'contains-any', value: list }, (text) => text).checks[0].pattern
  expect(patternOf(value)).toBe(patternOf(values))
})
