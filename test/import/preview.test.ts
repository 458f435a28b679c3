import { join } from 'node:path'
import { expect, test } from 'vitest'
import { report, trajectory } from '#test/fixtures.ts'
import { MERGED, workbook } from '#test/harnesses.ts'
import { scratch } from '#test/scratch.ts'
import { returned, team } from '#test/team.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'suite'

test('a preview stores nothing, offers the unknown columns, and spots two spellings of a model', async () => {
  const { call, db, traces } = await openTestVault()
  const paths = [scratch({ 'r.csv': 'Case;LLM;Points\na;openai/GPT-4o;80\nb;gpt-4o;N/A\nc;gpt-4o;lots' })]
  const links = db.value('SELECT count(*) FROM links')
  expect(await call('imports.preview', { suite, paths })).toMatchObject({
    traces: 0,
    unknownColumns: ['Case', 'LLM', 'Points'],
    rejected: [{ remedy: { code: 'name-task-column', header: 'Case' } }],
  })
  const mixed = scratch({ 'r.csv': 'task,model,score,passed\na,m,80,yes\nb,m,NaN,no' })
  expect((await call('imports.preview', { suite, paths: [mixed] })).warnings[0].message).toContain(
    'but give no score',
  )
  const columns = { case: 'task', LLM: 'model', Points: 'score' }
  expect(await call('imports.preview', { suite, paths, columns })).toMatchObject({
    ...{
      formats: [{ format: 'results-table', files: 1 }],
      traces: 2,
      unknownColumns: [],
      partial: false,
      rejected: [{ where: 'line 4' }],
    },
    first: [
      { task: 'a', score: 80 },
      { task: 'b', result: 'unscored' },
    ],
    models: [{ like: null }, { model: 'gpt-4o', like: 'openai/GPT-4o' }],
  })
  expect(db.value('SELECT count(*) FROM links')).toBe(links)
  await call('imports.run', { suite, paths, columns })
  expect(
    await call('imports.run', { suite, paths, columns, mergeModels: { 'openai/GPT-4o': 'gpt-4o' } }),
  ).toMatchObject({ imported: 0, joined: 1, duplicates: 1 })
  expect((await traces()).map(({ model }) => model)).toEqual(['gpt-4o', 'gpt-4o'])
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('a withdrawn import counts nowhere, its files can come again, and the chain holds', async () => {
  const { call, importFiles, traces, db } = await openTestVault()
  await importFiles({ 'run/x-1.traj.json': trajectory('x-1'), 'keep.csv': 'task,model,score\nshared,old,20' })
  const wrong = {
    'run/logs/x-1/report.json': report(true),
    'r.csv': 'traceId,task,model,score,output\nt,shared,new,90,zebra\nu,own,new,90,',
  }
  const { import: number } = await importFiles(wrong)
  await call('grades.save', { traceId: 't', outcome: 'partial', note: 'Mine' })
  await call('queues.create', { suite, name: 'All' })
  const withdrawing = { suite, import: number, reason: 'Wrong run' }
  await expect(call('imports.withdraw', withdrawing)).rejects.toThrow('reviewers have worked on 1 trace')
  expect(await call('imports.withdraw', { ...withdrawing, evenIfGraded: true })).toMatchObject({
    traces: 2,
    changed: 1,
    tasks: 1,
  })

  expect((await traces()).map(({ task, score }) => [task, score])).toEqual([
    ['x-1', null],
    ['shared', 20],
  ])
  expect(await call('suites.list', {})).toMatchObject([
    { tasks: 2, traces: 2, graded: 0, models: expect.not.arrayContaining(['new']) },
  ])
  expect((await call('search.run', { text: 'zebra' })).items).toEqual([])
  expect(await call('queues.list', { suite })).toMatchObject([{ items: 2 }])
  expect(await call('imports.list', { suite })).toMatchObject([
    { files: 2, reason: 'Wrong run' },
    { withdrawnAt: null },
  ])
  expect((await call('vault.check', {})).problems).toEqual([])

  expect(
    await importFiles({ ...wrong, 'r.csv': 'traceId,task,model,score\nt,own,right,20' }, { split: 'public' }),
  ).toMatchObject({ imported: 1, joined: 1, rejected: [] })
  expect(await call('traces.get', { traceId: 't' })).toMatchObject({
    model: 'right',
    split: 'public',
    grades: [],
  })
  expect((await call('vault.check', {})).problems).toEqual([])
  db.write((tx) => tx.run("UPDATE traces SET withdrawn_suite = suite, suite = '' WHERE trace_id = 't'"))
  expect((await call('vault.check', {})).problems[0].message).toContain('record of withdrawals')
})

test('results, grades and task lists read from a workbook as a person sees it', async () => {
  const { call, importFiles, traces } = await openTestVault()
  const results = [
    ['Results for March'],
    [],
    ['Trace ID', 'Task', 'Model', 'Score', 'Created at', 'Output'],
    ['t', 7, 'm', [0.57, 1], [46_082.5, 2], 'a < b\nc'],
    ['u', 'b', 'm', '#N/A', null, null],
  ]
  const book = await workbook({
    Notes: [['Read me']],
    Results: results,
    Grades: [
      ['traceId', 'reviewer', 'outcome'],
      ['t', 'Reviewer A', 'Pass'],
    ],
    Tasks: [
      ['id', 'Prompt', 'Contains'],
      [1, 'Two and two?', 4],
    ],
  })
  expect(await importFiles({ 'book.xlsx': book })).toMatchObject({ imported: 2, rejected: [] })
  expect(await traces()).toMatchObject([{ task: '7', score: 57 }, { score: null }])
  expect(await call('traces.get', { traceId: 't' })).toMatchObject({
    createdAt: '2026-03-01T12:00:00.000Z',
    output: 'a < b\nc',
  })
  const file = join(scratch({ 'book.xlsx': book }), 'book.xlsx')
  expect(await call('grades.import', { suite, file })).toMatchObject({ imported: 1 })
  expect(await call('imports.tasks', { suite: 'list', path: file })).toMatchObject({ added: 1 })
  const both = {
    'two.xlsx': await workbook({
      March: results,
      April: [
        ['task', 'model'],
        [1_234_567_890_123_456, 'm'],
        [MERGED, 'n', ['']],
      ],
    }),
  }
  expect((await importFiles(both)).rejected[0]).toMatchObject({
    reason: expect.stringContaining('"March", "April" each hold such a table'),
    remedy: { code: 'choose-sheet' },
  })
  expect(await importFiles(both, { sheet: 'april', suite: 'april' })).toMatchObject({
    warnings: [{ message: expect.stringContaining('formulas were saved without their values') }],
  })
  expect((await traces('april')).map(({ task }) => task)).toEqual(Array(2).fill('1234567890123456'))
})

test("Inspect's and promptfoo's datasets become tasks, and an assertion that can't be carried is named and left open", async () => {
  const { call, importFiles, traces } = await openTestVault()
  const folder = scratch({
    'outside.txt': 'Secret',
    'in/samples.jsonl':
      '{"id": 1, "input": "Capital of Peru?", "target": ["Lima", "Ciudad de Lima"]}\n{"id": 2, "input": "Even?", "choices": ["1", "2"], "target": "B"}',
    'in/config.yaml':
      'prompts: ["Translate: {{ text }}"]\ndefaultTest: { assert: [{ type: not-icontains, value: sorry }] }\ntests: file://tests.csv',
    'in/tests.csv':
      'text,__expected1,__expected2\nchat,icontains: cat,\nchien,dog,"javascript: output.length < 9"',
    'in/reaching.yaml': 'prompts: [file://../outside.txt]\ntests: [{ vars: { a: 1 } }]',
    'in/cells.csv': 'text,__expected_a,__expected_b\nchat,word-count: 3,similar:cosine(0.8): cat',
    'in/set.yaml': `prompts: ["{{a}}"]
defaultTest: { options: { suffix: "?" }, assert: [{ type: is-json }] }
tests: [{ vars: { a: Why }, options: { disableDefaultAsserts: true }, assert: [{ type: assert-set, assert: [{ type: contains, value: "{{a}}" }] }] }]`,
    'in/choices.csv': 'id,input,choices,target\na,Sky?,red blue,blue',
    'in/positions.csv': 'id,input,choices,target\na,Sky?,red blue,1',
    'in/share.csv': 'prompt,target,passMark\nSky?,blue,0.8',
    'in/suite/suite.yaml': 'id: typed',
    'in/suite/tasks/a/task.yaml':
      'prompt: Sky?\nsplit: Public\npassMark: 87,5 %\nchecks: [{ type: Contains, value: Blue, ignoreCase: yes, weight: "2" }]',
    'in/bad.csv': 'id,prompt,regex\na,Fine,x\nb,Broken,(',
  })
  const add = (name) => call('imports.tasks', { suite, path: join(folder, 'in', name), split: 'public' })
  await expect(add('reaching.yaml')).rejects.toThrow('outside its folder')
  await expect(add('bad.csv')).rejects.toThrow('bad.csv, line 3: checks[0].pattern')
  expect(await add('samples.jsonl')).toMatchObject({
    added: 2,
    warnings: [{ remedy: { code: 'choose-check' } }],
  })
  expect(await add('config.yaml')).toMatchObject({
    added: 2,
    notCarried: [{ assertion: 'javascript: output.length < 9' }],
  })
  expect(await add('config.yaml')).toMatchObject({ added: 0, unchanged: 2 })
  const other = (name) =>
    call('imports.tasks', { suite: 'other', path: join(folder, 'in', name), split: 'public' })
  expect((await other('cells.csv')).notCarried).toHaveLength(2)
  const [set, ...more] = (await other('set.yaml')).notCarried
  expect([set.assertion, more]).toEqual(['assert-set: contains: Why', []])
  expect((await call('tasks.get', { suite: 'other', task: set.task })).packet.prompt).toBe('Why?')
  await other('choices.csv')
  expect((await call('tasks.get', { suite: 'other', task: 'a' })).packet.expectedOutput).toBe('B')
  await expect(other('positions.csv')).rejects.toThrow('must be the letter of a choice, from A to B')
  await expect(other('share.csv')).rejects.toThrow('passMark "0.8" may be a share of 1')
  await call('suites.add', { path: join(folder, 'in/suite') })
  expect((await call('tasks.get', { suite: 'typed', task: 'a' })).packet).toMatchObject({
    split: 'public',
    passMark: 87.5,
    checks: [{ type: 'contains', value: 'Blue', ignoreCase: true, weight: 2 }],
  })
  const ids = (await call('tasks.list', { suite })).items.map(({ id }) => id)
  expect((await call('tasks.get', { suite, task: ids[2] })).packet.prompt).toBe('Translate: chat')
  await importFiles({
    'r.json': ['lima', 'A', 'A Cat', 'dog'].map((output, index) => ({
      task: ids[index],
      model: 'm',
      output,
    })),
  })
  await call('suites.score', { suite })
  expect((await traces()).map(({ score }) => score)).toEqual([100, 0, 100, null])
})

test('an import that is out with a reviewer is withdrawn only on request, and their pack still merges', async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A')
  const [reviewer] = reviewers
  const [item] = (await deliver(await pack(await queue(), reviewer), reviewer)).items
  await reviewer.call('queues.grade', {
    item: item.id,
    outcome: 'partial',
    marks: [{ check: 'tone', met: true }],
  })
  const withdrawing = {
    suite,
    import: (await custodian.call('imports.list', { suite }))[0].import,
    reason: 'Wrong',
  }
  await expect(custodian.call('imports.withdraw', withdrawing)).rejects.toThrow('in a pack')
  await custodian.call('imports.withdraw', { ...withdrawing, evenIfGraded: true })
  expect(await custodian.call('packs.receive', { file: await returned(reviewer) })).toMatchObject({
    suite,
    grades: 1,
  })
  expect(await custodian.call('suites.list', {})).toMatchObject([{ traces: 0, graded: 0 }])
  expect((await custodian.call('vault.check', {})).problems).toEqual([])
})
