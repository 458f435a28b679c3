import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TASK_AT_FAULT } from '#shared/model/grade.ts'
import { times } from '#test/boards.ts'
import { atif } from '#test/harnesses.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const suite = { suite: 'suite' }
const BOTH = { models: ['local/a', 'local/b'], maxRetries: 0 }
const numberOf = ({ prompt }) => Number(/\d+/.exec(prompt)[0])
const OVERFLOW = {
  raw: { status: 400, body: { error: { code: 'context_length_exceeded', message: 'Too much.' } } },
}

/** The leaderboard, once a signed brief is seen to verify with the same verdicts and first choice. */
async function verified(call, only?) {
  const board = await call('suites.leaderboard', { ...suite, only })
  const out = join(scratch(), 'brief')
  await call('briefs.issue', { ...suite, only, out })
  const { problems, results } = await call('briefs.verify', { path: out })
  expect([problems, results.choice, results.narrowed]).toEqual([[], board.choice, board.comparison.narrowed])
  const { models } = JSON.parse(readFileSync(join(out, 'evidence.json'), 'utf8')).leaderboard
  expect(models.map(({ model, verdict, missing }) => [model, verdict, missing])).toEqual(
    board.models.map(({ model, verdict, missing }) => [model, verdict, missing]),
  )
  return {
    ...board,
    by: Object.fromEntries(board.models.map((each) => [each.model, each])),
    text: readFileSync(join(out, 'brief.md'), 'utf8'),
  }
}

const table = (model, count, cells) =>
  times(count, (index) => ({ traceId: `${model}-${index}`, task: `t${index}`, model, ...cells(index) }))

test('A solves 12 of 20 and overflows its context on 8, and B solves 14', async () => {
  const { call, run } = await runnableVault(numberedTasks(20), {
    respond: (asked) =>
      asked.model === 'a' && numberOf(asked) >= 12 ? OVERFLOW : { text: numberOf(asked) < 14 ? 'ok' : 'no' },
  })
  expect(await run(BOTH)).toMatchObject({ errors: 0 })
  const { by, choice } = await verified(call)
  expect([by['local/a'].score, by['local/a'].failed, by['local/b'].score, choice]).toEqual([
    60,
    8,
    70,
    'local/b',
  ])
})

test('an answer that never came earns nothing from a check that it would meet', async () => {
  const { call, run } = await runnableVault(
    numberedTasks(1, { checks: [{ type: 'not-contains', value: 'no' }] }),
    { respond: () => OVERFLOW },
  )
  await run()
  await call('suites.score', suite)
  expect((await call('suites.leaderboard', suite)).models[0].score).toBe(0)
})

test("with A's 8 calls timing out, it lies between 60 and 100, and is not the first choice until they are rerun", async () => {
  let isDown = true
  const { call, run, server } = await runnableVault(numberedTasks(20), {
    respond: (asked) =>
      asked.model === 'b'
        ? { text: numberOf(asked) < 14 ? 'ok' : 'no' }
        : isDown && numberOf(asked) >= 12
          ? { raw: { status: 408, body: {} } }
          : { text: 'ok' },
  })
  await run(BOTH)
  const before = await verified(call)
  expect([before.by['local/a'].bounds, before.choice]).toEqual([[60, 100], 'local/b'])
  expect(before.text).toContain(
    '8 results are missing for local/a, which could put it anywhere from 60 to 100.',
  )

  isDown = false
  const planned = await call('controls.planMissing', { ...suite, only: { runs: [1] }, model: 'local/a' })
  await call('runs.execute', { run: planned.run })
  expect(server.calls).toHaveLength(48)
  const after = await verified(call, { runs: [1] })
  expect([after.by['local/a'].bounds, after.by['local/a'].errors, after.choice]).toEqual([
    [100, 100],
    0,
    'local/a',
  ])
})

test('5 passes, and 5 rows that failed or timed out with no score, are 50', async () => {
  const { call, importFiles } = await openTestVault()
  await importFiles({
    'r.json': table('a', 10, (index) =>
      index < 5 ? { passed: true } : { status: index % 2 ? 'failed' : 'timeout' },
    ),
  })
  expect((await verified(call)).by.a).toMatchObject({ score: 50, passRate: 50, verdict: 'not-ready' })
  expect(await call('traces.count', { ...suite, filter: { result: 'not-passed' } })).toBe(5)
})

test('a model whose every trace a reviewer rejects scores 0, however cheap it is', async () => {
  const { call, importFiles } = await openTestVault()
  await importFiles({
    'r.json': [
      ...table('cheat', 20, () => ({ passed: true, costUsd: 0.01 })),
      ...table('honest', 20, (index) => ({ passed: index < 18, costUsd: 1 })),
    ],
  })
  expect((await verified(call)).choice).toBe('cheat')
  for (const index of times(20, Number))
    await call('grades.save', { traceId: `cheat-${index}`, outcome: 'rejected' })
  const { by, choice } = await verified(call)
  expect(by.cheat).toMatchObject({
    score: 0,
    verdict: 'not-ready',
    reviewed: 20,
    automatic: { score: 100, passRate: 100 },
  })
  expect(choice).toBe('honest')

  expect(await call('traces.get', { traceId: 'cheat-0' })).toMatchObject({
    score: 100,
    passed: false,
    counted: { score: 0 },
  })
  const passed = { ...suite, filter: { result: 'passed' } }
  expect([await call('traces.count', passed), (await call('traces.list', passed)).items.length]).toEqual([
    18, 18,
  ])
  expect((await call('suites.grid', suite)).items[0].cells).toMatchObject([
    { model: 'cheat', score: 0 },
    { score: 100 },
  ])
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('traces that nothing else scores get their outcomes, and a task at fault gets a finding', async () => {
  const { call, importFiles } = await openTestVault()
  await importFiles({ 'r.json': table('a', 5, () => ({ output: 'An answer' })) })
  for (const [index, outcome] of ['accepted', 'accepted-with-review', 'partial', 'rejected'].entries())
    await call('grades.save', { traceId: `a-${index}`, outcome })
  await call('grades.save', { traceId: 'a-4', outcome: 'rejected', failureReason: TASK_AT_FAULT })
  expect((await verified(call)).by.a).toMatchObject({
    score: 62.5,
    passRate: 50,
    bounds: [50, 70],
    automatic: { score: null },
  })
  expect((await call('audit.task', { ...suite, task: 't4' })).findings).toMatchObject([{ kind: 'at-fault' }])
})

test("a rollover plans a fresh run, and next month's result stands alone", async () => {
  let text = 'ok'
  const { call, run } = await runnableVault(numberedTasks(3), { respond: () => ({ text }) })
  await run()
  await verified(call)
  expect((await call('rollover.preview', { ...suite, keepResults: true })).missing).toBeNull()
  expect((await call('rollover.apply', { ...suite, out: join(scratch(), 'seal.json') })).missing.traces).toBe(
    3,
  )
  text = 'no'
  await call('runs.execute', { run: (await call('rollover.planMissing', suite)).run })
  expect(await verified(call)).toMatchObject({
    models: [{ score: 0, traces: 3 }],
    comparison: { setAside: { rollover: 3 } },
  })
  await expect(call('rollover.planMissing', suite)).rejects.toThrow('No attempt is missing')
})

test('a version that its name has since replaced is no first choice', async () => {
  const { call, importFiles } = await openTestVault()
  const month = (modelVersion, createdAt, passed) =>
    table('a', 20, (index) => ({ traceId: `${modelVersion}-${index}`, modelVersion, createdAt, passed }))
  await importFiles({
    'r.json': [...month('spring', '2026-03-01', true), ...month('summer', '2026-06-01', false)],
  })
  expect(await verified(call)).toMatchObject({
    choice: null,
    models: [
      { model: 'a (spring)', score: 100, replaced: true },
      { model: 'a (summer)', score: 0 },
    ],
  })
})

test('after a prompt is rewritten, there is no comparison until the first model is rerun', async () => {
  const { call, run } = await runnableVault(numberedTasks(12), {
    respond: ({ prompt }) => ({ text: prompt.includes('Question') ? 'ok' : 'no' }),
  })
  await run({ models: ['local/a'] })
  await call('suites.seal', { ...suite, out: join(scratch(), 'seal.json') })
  const rewritten = { 'tasks.jsonl': numberedTasks(12)['tasks.jsonl'].replaceAll('Question', 'Riddle') }
  const added = await call('suites.add', { path: suiteFolder({}, { version: '2' }, rewritten) })
  expect(added.warnings).toEqual([expect.stringContaining('12 traces answered an earlier prompt')])
  await run({ models: ['local/b'] })
  const { by, pairs } = await verified(call)
  expect([by['local/a'].score, by['local/a'].toRun, pairs]).toMatchObject([
    null,
    12,
    [{ tasks: 0, decided: false }],
  ])

  const task = { ...suite, task: 'task-0' }
  expect(
    (await call('traces.list', { ...suite, filter: { task: 'task-0' } })).items.map(({ earlier }) => earlier),
  ).toEqual([true, false])
  expect(await call('tasks.get', task)).toMatchObject({
    sealedIn: [],
    lastSealed: { taskVersion: 1 },
    traces: 1,
  })
  expect(
    await call('tasks.disclose', { ...task, to: 'Buyer', out: join(scratch(), 'd.json') }),
  ).toMatchObject({ taskVersion: 1, suiteVersion: '1', edited: true })

  await call('runs.execute', { run: (await call('controls.planMissing', suite)).run })
  expect((await verified(call)).pairs).toMatchObject([{ tasks: 12, difference: 0 }])
})

test("a change to a task's checks alone scores the stored answers again, from a folder or the editor", async () => {
  const { call, run, server } = await runnableVault(numberedTasks(2), { respond: () => ({ text: 'ok' }) })
  await run()
  const score = async () => (await call('suites.leaderboard', suite)).models[0].score
  await call('suites.add', {
    path: suiteFolder({}, {}, numberedTasks(2, { checks: [{ type: 'contains', value: 'yes' }] })),
  })
  expect(await score()).toBe(0)
  await call('tasks.save', {
    ...suite,
    task: 'task-0',
    after: 2,
    packet: { prompt: 'Question 0', checks: [{ type: 'contains', value: 'o' }] },
  })
  expect([await score(), server.calls.length]).toEqual([50, 2])
})

test('two tasks are too few for a verdict, a winner or a detectable gap', async () => {
  const { call, importFiles } = await openTestVault()
  await importFiles({
    'r.json': [
      ...table('a', 2, (index) => ({ score: 90 + index / 3 })),
      ...table('b', 2, () => ({ score: 60 })),
    ],
  })
  const board = await verified(call)
  expect(board).toMatchObject({
    choice: null,
    power: null,
    pairs: [{ decided: false }],
    models: [{ verdict: 'none' }, { verdict: 'none' }],
  })
  expect(board.text).toMatch(/too few tasks/i)
})

test('a model that fails half of the tasks with partial credit is not ready', async () => {
  const { call, importFiles } = await openTestVault()
  await importFiles({
    'r.json': table('a', 20, (index) => ({ score: index % 2 ? 100 : 70, passed: index % 2 === 1 })),
  })
  expect(await verified(call)).toMatchObject({ choice: null, models: [{ score: 85, verdict: 'not-ready' }] })
})

test('a narrowed comparison keeps a smoke test out of a brief, which says how much it leaves out', async () => {
  const { call, importFiles } = await openTestVault()
  const dated = (createdAt) => (index) => ({
    passed: true,
    createdAt,
    split: index < 4 ? 'public' : 'holdout',
  })
  await importFiles({
    'r.json': [...table('real', 20, dated('2026-05-01')), ...table('smoke-test', 2, dated('2026-01-01'))],
  })
  const sizes = async (only) => {
    const { models, comparison } = await call('suites.leaderboard', { ...suite, only })
    return [models.length, comparison.tasks, comparison.narrowed.tracesLeftOut]
  }
  expect(
    await Promise.all([{ split: 'holdout' }, { since: '2026-05-01' }, { shared: true }].map(sizes)),
  ).toEqual([
    [1, 16, 6],
    [1, 20, 2],
    [2, 2, 18],
  ])

  const only = { models: ['real'] }
  const { text } = await verified(call, only)
  expect(text).toContain('narrowed to chosen models. That leaves out 1 model and 2 traces of the suite.')
  const correction = await call('briefs.preview', { ...suite, corrects: { number: 1, reason: 'A slip.' } })
  expect(text + correction.markdown).not.toContain('smoke')
  await expect(sizes({ models: ['reel'] })).rejects.toThrow('It has: real, smoke-test.')
  await expect(sizes({ runs: [4] })).rejects.toThrow('no run 4')

  await call('suites.saveSelection', { ...suite, only })
  expect(await call('suites.selection', suite)).toEqual(only)
})

test('a reply from another revision than the pinned one is not counted, and the run pauses with the reason', async () => {
  let model = 'small-v10'
  const { call, run } = await runnableVault(
    numberedTasks(6, { pins: { model: 'local/small', revision: 'v1' } }),
    {
      respond: () => ({
        raw: { body: { model, choices: [{ message: { content: 'ok' }, finish_reason: 'stop' }] } },
      }),
    },
  )
  const paused = await run({ models: ['local/small', 'local/other'] })
  expect(paused).toMatchObject({
    state: 'paused',
    traces: 6,
    reasons: [expect.stringMatching(/answered as small-v10, but task-\d pins the revision v1/)],
  })
  model = 'small-v1'
  expect(await call('runs.execute', { run: paused.run })).toMatchObject({ state: 'finished', traces: 12 })
  expect((await verified(call)).by['local/small'].versions).toEqual(['small-v1'])
})

test('two agents with one model are two candidates, even from their trajectories alone', async () => {
  const { call, importFiles } = await openTestVault()
  const by = (name) =>
    atif(
      [
        { source: 'user', message: 'Fix it.' },
        { source: 'agent', message: `Done by ${name}.` },
      ],
      { session_id: name, agent: { name, version: '1', model_name: 'm' } },
    )
  await importFiles({ 'a.json': by('alpha'), 'b.json': by('beta') })
  expect((await call('suites.leaderboard', { suite: 'suite' })).models.map(({ model }) => model)).toEqual([
    expect.stringContaining('alpha'),
    expect.stringContaining('beta'),
  ])
})
