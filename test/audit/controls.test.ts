import { expect, test } from 'vitest'
import { uncountedTasks } from '#core/benchmark/tasks/states.ts'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import { controlsOf } from '#core/reports/controls/read.ts'
import { checkHistory, keepFindings } from '#core/sources/acceptance/check-findings.ts'
import { runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { GIVE_UP, suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'suite'
const task = (prompt, more = {}) => ({ prompt, checks: [{ type: 'contains', value: 'ok' }], ...more })
const unmet = (db, now = new Date()) =>
  controlsOf(db, suite, {}, now).controls.flatMap(({ name, met }) => (met ? [] : name))

test('a suite can meet every control, and loses one with time or a synthetic row', async () => {
  const { call, db, importFiles } = await openTestVault()
  const tasks = {
    open: task('Open', { split: 'public', retirementStatus: 'active' }),
    secret: task('Secret'),
  }
  await call('suites.add', { path: suiteFolder(tasks) })
  const row = {
    model: 'a',
    score: 40,
    createdAt: '2026-01-05',
    source: 'harness',
    modelVersion: 'a-1',
    runSeed: 0,
  }
  await importFiles({
    'r.json': [
      { ...row, traceId: 'one', task: 'open', reviewerNote: 'Fine.' },
      { ...row, traceId: 'two', task: 'secret' },
    ],
  })
  const { controls } = await call('controls.read', { suite })
  expect(controls.flatMap(({ culprits }) => culprits)).toEqual([
    { what: "Without a reviewer's note", kind: 'trace', ids: ['two'] },
  ])
  await call('holdouts.reveal', { suite })
  await call('grades.save', { traceId: 'two', outcome: 'partial', note: 'Half right.' })
  await call('audit.decide', { suite, task: 'secret', decision: 'keep', reason: 'It separates models.' })
  expect(controlsOf(db, suite, {}, new Date()).met).toBe(true)
  expect(unmet(db, new Date(Date.now() + 33 * 86_400_000))).toEqual(['freshness'])
  await importFiles({
    's.json': [{ ...row, runSeed: 1, task: 'open', reviewerNote: 'Made up.', synthetic: true }],
  })
  expect(unmet(db)).toEqual(['real-results'])
})

test('making a holdout public warns, and is unmet until a different holdout replaces it', async () => {
  const { call, db } = await openTestVault()
  const add = (tasks) => call('suites.add', { path: suiteFolder(tasks) })
  await add({ old: task('Old') })
  const { warnings } = await call('tasks.setSplit', { suite, task: 'old', split: 'public' })
  expect(warnings).toEqual([expect.stringContaining('replaces: old')])
  await add({ next: task('Old', { replaces: 'old' }) })
  expect(unmet(db)).toContain('freshness')
  await add({ next: task('New', { replaces: 'old' }) })
  expect(unmet(db)).not.toContain('freshness')
})

test('a leaked task has no part in the score until a clean variant replaces it', async () => {
  const { call, db, importFiles } = await openTestVault()
  const add = (tasks) => call('suites.add', { path: suiteFolder(tasks) })
  const score = async () => (await call('suites.leaderboard', { suite })).models[0].score
  await add({
    demo: task('Demo', { source: 'Vendor demo, May' }),
    own: task('Own', { source: 'Not a vendor demo' }),
  })
  await importFiles({ 'r.csv': 'task,model,score\ndemo,a,100\nown,a,20' })
  expect([...uncountedTasks(db, suite).values()]).toEqual(['Drawn from a vendor demo, with no replacement'])
  expect(await score()).toBe(20)
  await add({ variant: task('Variant', { replaces: 'demo', drawnFrom: 'contaminated' }) })
  expect(await score()).toBe(20)
  await add({ variant: task('Variant', { replaces: 'demo' }) })
  expect(await score()).toBe(60)
  expect(unmet(db)).not.toContain('leakage')
})

test('a scan proposes retirement, and a retired task leaves the score, keeps its traces and stays retired', async () => {
  const { call, db, importFiles, traces } = await openTestVault()
  const path = suiteFolder({ seen: GIVE_UP, own: task('Own') })
  await call('suites.add', { path })
  await importFiles({ 'r.csv': 'task,model,score\nseen,a,100\nown,a,20' })
  const scan = () => call('suites.scan', { path: scratch({ 'blog.txt': GIVE_UP.prompt }) })
  const decide = (decision) => call('audit.decide', { suite, task: 'seen', decision, reason: 'It was seen.' })
  expect(unmet(db)).not.toContain('retirement')
  await scan()
  expect(unmet(db)).toContain('retirement')
  const { tasks } = await call('audit.suite', { suite })
  expect(tasks.map(({ task, findings }) => [task, ...findings.map(({ kind }) => kind)])).toEqual([
    ['own'],
    ['seen', 'circulated'],
  ])
  await decide('keep')
  expect(unmet(db)).not.toContain('retirement')
  await scan()
  expect(unmet(db)).toContain('retirement')
  await decide('retire')
  expect(await call('suites.add', { path })).toMatchObject({ changed: 0 })
  expect(unmet(db)).not.toContain('retirement')
  expect((await call('suites.leaderboard', { suite })).models[0].score).toBe(20)
  expect(await traces()).toHaveLength(2)
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('one action makes exactly the missing runs, and says which it cannot make', async () => {
  const { call, run, server, db, importFiles } = await runnableVault(
    { 'tasks/a/task.yaml': task('A'), 'tasks/b/task.yaml': task('B') },
    { respond: ({ model }) => ({ text: model === 'far' ? 'no' : 'ok' }) },
  )
  await run({ models: ['local/one', 'local/two', 'local/far'], seeds: [2] })
  await run({ models: ['local/one'], tasks: ['a'], seeds: [1, 9] })
  await importFiles({ 'r.csv': 'task,model,score\na,outsider,60' })
  const before = server.calls.length
  const plan = await call('controls.planRepeats', { suite })
  expect(plan).toMatchObject({
    traces: 6,
    estimate: { calls: 6, warnings: [expect.stringMatching(/^2 .* outsider/)] },
  })
  await expect(call('controls.planRepeats', { suite })).rejects.toThrow('Finish or cancel it first')
  await call('runs.execute', { run: plan.run })
  const made = server.calls.slice(before).map(({ model, prompt, body }) => `${model} ${prompt} ${body.seed}`)
  expect(made.sort()).toEqual(['one B 1', 'one B 3', 'two A 1', 'two A 3', 'two B 1', 'two B 3'])
  const repeats = controlsOf(db, suite, {}, new Date()).controls.find(({ name }) => name === 'repeats')
  expect(repeats.culprits).toEqual([{ what: 'Too few seeds of outsider', kind: 'task', ids: ['a'] }])
})

test('controls that are not thresholds load with a warning, and survive a change of thresholds', async () => {
  const { call, db } = await openTestVault()
  const controls = { seeds: 'three', freshness: { every: 'month' }, ceiling: 90 }
  const { warnings } = await call('suites.add', { path: suiteFolder({ a: task('A') }, { controls }) })
  expect(warnings).toEqual([
    expect.stringContaining('controls.seeds must'),
    expect.stringContaining('controls.freshness'),
  ])
  await expect(call('controls.setThresholds', { suite, thresholds: { seeds: 0 } })).rejects.toThrow(
    'from 1 to 100',
  )
  await call('controls.setThresholds', { suite, thresholds: { seeds: 5, ceiling: null } })
  await call('suites.add', { path: suiteFolder({ a: task('A') }) })
  expect(controlsOf(db, suite, {}, new Date())).toMatchObject({
    thresholds: { seeds: 5, ceiling: 95 },
    warnings: [expect.stringContaining('controls.freshness')],
  })
})

test('what a check once found and no longer finds counts as removed', async () => {
  const { call, db } = await openTestVault()
  await call('suites.add', { path: suiteFolder({ a: task('A') }) })
  const keep = (findings) => db.write((tx) => keepFindings(tx, requireTask(tx, suite, 'a'), findings))
  keep([
    { kind: 'accidental-pass', tests: ['one', 'two'] },
    { kind: 'leak', message: 'In the prompt.' },
  ])
  keep([{ kind: 'accidental-pass', tests: ['two'] }])
  expect(checkHistory(db, suite)).toEqual({
    checked: 1,
    accidentalPasses: { removed: 1, remaining: 1 },
    leaks: { removed: 1, remaining: 0 },
  })
})
