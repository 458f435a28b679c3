import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { publishedSchemas } from '#core/benchmark/suites/schema.ts'
import { ROOT } from '#test/paths.ts'
import { scratch } from '#test/scratch.ts'
import { ANSWERS, GIVE_UP, suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const SIMPLE =
  'prompt: |\n  Name the café.\n  Be brief.\nsplit: public\nchecks:\n  - type: equals\n    value: 007\n'
const EXAMPLE = join(ROOT, 'examples/tool-failures')

test('the published schemas are current, and the example suite fits them and passes its check', async () => {
  for (const [name, schema] of Object.entries(publishedSchemas())) {
    expect(JSON.parse(readFileSync(join(ROOT, 'schemas', name), 'utf8')), 'run `npm run schemas`').toEqual(
      schema,
    )
  }
  const fits = new Ajv2020({ strict: false }).compile(publishedSchemas()['task.schema.json'])
  expect([
    fits(parse(readFileSync(join(EXAMPLE, 'tasks/give-up/task.yaml'), 'utf8'))),
    fits({ title: 'No prompt' }),
  ]).toEqual([true, false])
  const { call } = await openTestVault()
  await call('suites.add', { path: EXAMPLE })
  expect(await call('suites.check', { suite: 'tool-failures' })).toMatchObject({
    ok: true,
    findings: [],
    samples: { length: 8 },
  })
})

test('a task reads the same however it was saved, and text stays as typed', async () => {
  const { call } = await openTestVault()
  const add = (files) =>
    call('suites.add', { path: scratch({ 'suite.yaml': 'id: suite\nversion: 1.10', ...files }) })
  expect(await add({ 'tasks/a/task.yaml': SIMPLE })).toMatchObject({ version: '1.10', added: 1 })
  const { packet, packetId } = await call('tasks.get', { suite: 'suite', task: 'a' })
  expect([packetId, packet.checks[0].value]).toEqual(['suite/a@1', '007'])
  for (const content of [
    `\uFEFF${SIMPLE.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\uFEFF${SIMPLE}`, 'utf16le'),
    Buffer.from(SIMPLE, 'latin1'),
  ]) {
    expect(await add({ 'tasks/a/task.yml': content })).toMatchObject({ unchanged: 1 })
  }
  expect(await add({ 'tasks.jsonl': `${JSON.stringify({ id: 'a', ...packet })}\r\n\r\n` })).toMatchObject({
    unchanged: 1,
  })
})

test('every mistake is named by file, line and field, and nothing changes', async () => {
  const { call } = await openTestVault()
  const path = suiteFolder(
    {
      a: 'prompt: Hi\nchecks:\n  - type: contains\n    value: x\n  - type: regex\n    pattern: "("\n  - type: number-range\n    min: 1\n    weight: heavy\nsplti: public',
      b: 'title: No prompt\nchecks:\n  - type: similar',
      c: 'prompt: Hi\nchecks: [\n  oops',
      d: 'prompt: Hi\nfiles:\n  - ../a/task.yaml\n  - { path: in.txt, sha256: "00" }\nchecks:\n  - { type: judge, rubric: r, component: other }',
      e: 'prompt: Hi\nchecks:\n  - { type: json-schema, schema: { requierd: [a] } }',
      good: SIMPLE,
    },
    { rubric: { main: 1 } },
    {
      'tasks/d/in.txt': 'input',
      'tasks.jsonl': `${JSON.stringify(GIVE_UP)}\n{"id": \n${JSON.stringify({ id: 'good', ...GIVE_UP })}`,
    },
  )
  const { details } = await call('suites.add', { path }).catch((error) => error)
  expect(
    details.map(({ file, line, field }) => `${file.slice(path.length + 1)}:${line} ${field}`).sort(),
  ).toEqual([
    'tasks.jsonl:1 id',
    'tasks.jsonl:2 ',
    'tasks.jsonl:3 id',
    'tasks/a/task.yaml:10 splti',
    'tasks/a/task.yaml:6 checks[1].pattern',
    'tasks/a/task.yaml:9 checks[2].weight',
    'tasks/b/task.yaml:1 prompt',
    'tasks/b/task.yaml:3 checks[0].type',
    'tasks/c/task.yaml:3 ',
    'tasks/d/task.yaml:3 files[0]',
    'tasks/d/task.yaml:4 files[1]',
    'tasks/d/task.yaml:6 checks[0].component',
    'tasks/e/task.yaml:3 checks[0].schema',
  ])
  expect(await call('suites.list', {})).toEqual([])
})

test('an edit to a task or a file beside it makes a version, and a holdout keeps its canary', async () => {
  const { call } = await openTestVault()
  const add = async (note) => {
    await call('suites.add', { path: suiteFolder({ a: GIVE_UP }, {}, { 'tasks/a/notes.txt': note }) })
    await call('holdouts.reveal', { suite: 'suite' })
    return call('tasks.get', { suite: 'suite', task: 'a' })
  }
  const versions = [await add('one'), await add('one'), await add('two')]
  expect(versions.map(({ version }) => version)).toEqual([1, 1, 2])
  expect(versions[2].packet).toMatchObject({
    split: 'holdout',
    canary: versions[0].packet.canary,
    files: [{ path: 'notes.txt', input: false, bytes: 3 }],
  })
  expect(versions[0].packet.canary).toMatch(/^holdfast-canary-\w{32}$/)
})

test('a reference task is read-only, its copy is not, and a stale edit is refused', async () => {
  const { call } = await openTestVault()
  await call('suites.add', { path: suiteFolder({ a: { ...GIVE_UP, reference: true } }) })
  const save = (task, after) =>
    call('tasks.save', { suite: 'suite', task, after, packet: { ...GIVE_UP, prompt: `Edit after ${after}` } })
  await expect(save('a', 1)).rejects.toThrow('read-only')
  await expect(call('suites.add', { path: suiteFolder({ a: GIVE_UP }) })).rejects.toThrow('read-only')
  await call('tasks.copy', { suite: 'suite', task: 'a', as: 'b' })
  expect(await save('b', 1)).toEqual({ version: 2 })
  await expect(save('b', 1)).rejects.toThrow('changed elsewhere')
})

test('two added files with one name are refused, since one would replace the other', async () => {
  const { call } = await openTestVault()
  await call('suites.add', { path: suiteFolder({ a: GIVE_UP }) })
  const addFiles = ['one', 'two'].map((text) => `${scratch({ 'data.txt': text })}/data.txt`)
  await expect(
    call('tasks.save', { suite: 'suite', task: 'a', after: 1, packet: GIVE_UP, addFiles }),
  ).rejects.toThrow('Two of the added files are named data.txt')
})

test('suite check catches samples that the checks get wrong, and holdouts that resemble public tasks', async () => {
  const { call } = await openTestVault()
  const preamble =
    'You are the on-call assistant of a shop. Read the case below with care and answer briefly. '
  const task = (split, prompt, more = {}) => ({
    split,
    prompt: preamble + prompt,
    checks: [{ type: 'contains', value: 'yes' }],
    samples: [{ kind: 'right', answer: 'yes' }],
    ...more,
  })
  const path = suiteFolder({
    loose: task('holdout', 'Is the parcel late?', {
      samples: [
        { kind: 'right', answer: 'Yes' },
        { kind: 'wrong', answer: 'my eyes say no' },
      ],
    }),
    open: task(
      'public',
      'A customer in Lyon was charged twice for one blue kettle and wants the money back before Friday.',
    ),
    twin: task(
      'holdout',
      'A customer in Porto was charged twice for one blue kettle and wants the money back before Monday.',
    ),
    other: task('holdout', 'The warehouse scanner reports a negative stock of lamps.'),
  })
  await call('suites.add', { path })
  const { ok, findings } = await call('suites.check', { suite: 'suite' })
  expect([ok, ...findings.map(({ task, kind }) => `${task} ${kind}`)]).toEqual([
    false,
    'loose sample',
    'loose sample',
    'twin near-duplicate',
  ])
})

test('score keeps the earlier ledger and a reviewer’s decision, and leaves errors and changed questions alone', async () => {
  const { call, importFiles } = await openTestVault()
  const add = (task) => call('suites.add', { path: suiteFolder({ a: task }) })
  const get = () => call('traces.get', { traceId: 't' })
  await add(GIVE_UP)
  await importFiles({
    'r.json': [
      { traceId: 't', task: 'a', model: 'm', score: 15, output: ANSWERS.nearMiss },
      { task: 'a', model: 'm', status: 'error', output: '' },
    ],
  })
  await call('holdouts.reveal', { suite: 'suite' })
  expect(await call('suites.score', { suite: 'suite' })).toEqual({
    graded: 0,
    errors: [],
    scored: 1,
    unchanged: 0,
    pending: 1,
    faults: 0,
    skipped: 1,
  })
  expect(await get()).toMatchObject({ score: null, passed: null, earlierLedgers: [{ score: 15 }] })
  expect((await call('suites.leaderboard', { suite: 'suite' })).models).toMatchObject([
    { score: null, unscored: 1, errors: 1 },
  ])

  await expect(call('traces.decide', { traceId: 't', check: 'regex-3', met: true })).rejects.toThrow(
    'These are: judge-5',
  )
  await call('traces.decide', { traceId: 't', check: 'judge-5', met: true })
  expect(await call('suites.score', { suite: 'suite' })).toMatchObject({ scored: 0, unchanged: 1 })
  await add({ ...GIVE_UP, checks: [GIVE_UP.checks[4], GIVE_UP.checks[1]], passMark: 50 })
  await call('suites.score', { suite: 'suite' })
  expect(await get()).toMatchObject({
    score: 50,
    passed: true,
    taskVersion: 1,
    scoredWith: { taskVersion: 2 },
    ledger: [{ decidedBy: 'reviewer' }, { decidedBy: 'rule' }],
  })

  await add({ prompt: 'Another question', checks: [{ type: 'equals', value: 'another answer' }] })
  expect(await call('suites.score', { suite: 'suite' })).toMatchObject({ scored: 0, unchanged: 1 })
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('in tasks.jsonl too, a number that stands for text stays as typed', async () => {
  const { call } = await openTestVault()
  const checks = '[{"type": "equals", "value": 12.50}, {"type": "json-equals", "value": {"id": 1.0}}]'
  const row = `{"id": 1.10, "split": "public", "prompt": "Sum?", "checks": ${checks}}`
  await call('suites.add', { path: scratch({ 'suite.yaml': 'id: suite', 'tasks.jsonl': row }) })
  const { packet } = await call('tasks.get', { suite: 'suite', task: '1.10' })
  expect(packet.checks.map((check) => check.value)).toEqual(['12.50', { id: 1 }])
})

test.each([
  ['tasks.jsonl', '[\n{"id": "a"}\n]', 'It is a JSON array'],
  ['tasks/a/task.yaml', '', 'It is empty'],
  ['tasks/a/task.yaml', SIMPLE.replace('split: ', 'split:\u00A0'), 'no-break space'],
])('a mistake in the form of %s names its cause', async (file, text, cause) => {
  const { call } = await openTestVault()
  const path = scratch({ 'suite.yaml': 'id: suite', [file]: text })
  await expect(call('suites.add', { path })).rejects.toThrow(cause)
})

test('an empty answer is scored, one decision answers one check, and a runaway pattern spoils only its own trace', async () => {
  const { call, importFiles, traces } = await openTestVault()
  const criterion = { type: 'reviewer', criterion: 'It is polite.' }
  await call('suites.add', {
    path: suiteFolder({
      a: { prompt: 'Say a', checks: [{ type: 'regex', pattern: '^(a+)+$' }] },
      b: { prompt: 'Greet', checks: [criterion, criterion] },
    }),
  })
  const answers = ['', `${'a'.repeat(60)}!`, 'aa', null].map((output) => ({ task: 'a', model: 'm', output }))
  await importFiles({ 'r.json': [...answers, { traceId: 't', task: 'b', model: 'm', output: 'Hello' }] })
  await call('suites.score', { suite: 'suite' })
  await call('traces.decide', { traceId: 't', check: 'reviewer-2', met: true })
  expect(await call('suites.score', { suite: 'suite' })).toMatchObject({ scored: 0, faults: 1, skipped: 1 })
  expect((await traces()).map(({ score, scoreRange }) => score ?? scoreRange)).toEqual([
    0,
    [0, 100],
    100,
    null,
    [50, 100],
  ])
})
