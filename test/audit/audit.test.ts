import { join } from 'node:path'
import { expect, test } from 'vitest'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import { preparePart } from '#core/benchmark/traces/part.ts'
import { addTrace } from '#core/benchmark/traces/store.ts'
import { commandLine } from '#test/command.ts'
import { ROOT } from '#test/paths.ts'
import { runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { GIVE_UP, suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'suite'

test('the command audits imported results, records a decision, and exits 1 for unmet controls', async () => {
  const { folder, importFiles } = await openTestVault()
  const rows = ['stuck,a,0,easy,1', 'stuck,b,0,easy,1', 'solved,a,100,hard,1', 'solved,b,100,hard,1']
  await importFiles({
    'r.csv': ['task,model,score,difficulty,runSeed', ...rows, 'luck,a,100,,1', 'luck,a,0,,2'].join('\n'),
  })
  const { json, run } = commandLine(folder)
  await json(
    'task',
    'decide',
    'solved',
    'relabel',
    '--difficulty',
    'easy',
    '--reason',
    'All pass',
    '--suite',
    suite,
  )
  const { tasks } = await json('audit', '--suite', suite)
  expect(tasks.map(({ task, findings }) => [task, ...findings.map(({ kind }) => kind)])).toEqual([
    ['stuck', 'mislabelled', 'none-pass'],
    ['solved', 'ceiling'],
    ['luck'],
  ])
  expect(tasks[0]).toMatchObject({ weakest: 'discrimination', factors: { determinism: { score: null } } })
  expect(await run(['controls', '--suite', suite])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('At the ceiling: solved'),
  })
})

test('after a revision the three strongest models are rerun, and compared with before', async () => {
  const task = (...values) => ({
    prompt: 'Count.',
    checks: values.map((value) => ({ type: 'contains', value })),
  })
  const answers = { best: 'one two three', good: 'one two', fair: 'one', poor: 'zero' }
  const { call, run, server } = await runnableVault(
    { 'tasks/count/task.yaml': task('one') },
    { respond: ({ model }) => ({ text: answers[model] }) },
  )
  const about = { suite, task: 'count' }
  await run({ models: Object.keys(answers).map((name) => `local/${name}`), seeds: [4] })
  await call('audit.decide', { ...about, decision: 'relabel', difficulty: 'easy', reason: 'Most pass.' })
  await expect(call('audit.planRerun', about)).rejects.toThrow('has not been revised')

  const { warnings } = await call('suites.add', {
    path: suiteFolder({ count: task('one', 'two', 'three', 'four') }),
  })
  expect(warnings).toEqual([
    'The folder overrides the decision to relabel count.',
    'Scored 4 stored answers again with the changed checks.',
  ])
  expect((await call('audit.task', about)).revision.complete).toBe(false)
  await expect(call('audit.planRerun', { ...about, models: ['local/best', 'local/good'] })).rejects.toThrow(
    'at least 3',
  )
  await call('runs.execute', { run: (await call('audit.planRerun', about)).run })
  expect(server.calls.slice(4).map(({ body }) => body.seed)).toEqual([4, 4, 4])

  const { revision, findings, traces, decisions } = await call('audit.task', about)
  expect(revision.complete).toBe(true)
  expect(revision.summary).toContain('from 100.0 to 50.0, and their spread from 0.0 to 20.4')
  expect(revision.models.map(({ model, before, after }) => [model, before, after])).toEqual([
    ['local/best', 100, 75],
    ['local/good', 100, 50],
    ['local/fair', 100, 25],
    ['local/poor', 0, null],
  ])
  expect(findings).toMatchObject([{ kind: 'none-pass' }])
  expect(traces.map(({ rank }) => rank)).toEqual([1, 1, 3, 3, 5, 5, 7])
  expect(decisions).toMatchObject([{ decision: 'relabel', reason: null }])
})

test('under a seal a task can be kept, but not retired', async () => {
  const { call } = await openTestVault()
  await call('suites.add', { path: suiteFolder({ a: GIVE_UP }) })
  await call('suites.seal', { suite, out: scratch() })
  const decide = (decision) => call('audit.decide', { suite, task: 'a', decision, reason: 'Because.' })
  await expect(decide('retire')).rejects.toThrow('is sealed')
  await decide('keep')
  expect((await call('audit.task', { suite, task: 'a' })).decisions).toHaveLength(1)
})

test.each([
  ['a file', "UPDATE blobs SET body = x'0041'"],
  ['the prompt', "UPDATE task_versions SET packet = json_set(packet, '$.prompt', 'Another')"],
])('the seal factor is zero once %s no longer matches its hash', async (_, sql) => {
  const { call, db } = await openTestVault()
  await call('suites.add', {
    path: suiteFolder({ a: { ...GIVE_UP, files: ['log.txt'] } }, {}, { 'tasks/a/log.txt': 'A log' }),
  })
  const audit = () => call('audit.task', { suite, task: 'a' })
  expect(await audit()).toMatchObject({ factors: { seal: { score: 50 } }, findings: [] })
  db.write((tx) => tx.run(sql))
  expect(await audit()).toMatchObject({
    factors: { seal: { score: 0 } },
    findings: [{ kind: 'broken-seal' }],
  })
})

test("a holdout's cliff names its scope only once it is revealed, which is an exposure", async () => {
  const { call, db } = await openTestVault()
  const suite = 'hidden-requirements'
  await call('suites.add', { path: join(ROOT, 'examples', suite) })
  const { id } = (await call('tasks.list', { suite })).items.find(({ split }) => split === 'holdout')
  const task = requireTask(db, suite, id)
  const { id: phase, scopes } = task.packet.coding.phases[1]
  const attempts = [
    { step: 0, diff: '', results: [{ phase, violations: [{ phase, scope: scopes[0].name }] }] },
  ]
  for (const model of ['a', 'b']) {
    const part = preparePart({
      slot: 'attempt',
      facts: { model, modelNamedBy: 'file' },
      playback: { changes: [], attempts },
    })
    db.write((tx) =>
      addTrace(tx, { traceId: model, suite, task }, [part], { format: 'run', file: null, where: null }),
    )
  }
  const cliff = async () => (await call('audit.suite', { suite })).tasks.flatMap(({ findings }) => findings)
  expect(await cliff()).toEqual([{ kind: 'cliff', message: expect.stringContaining('One scope stops 2') }])
  expect(await call('holdouts.exposures', { suite })).toEqual([])
  await call('holdouts.reveal', { suite })
  expect((await cliff())[0].message).toContain(`The scope ${scopes[0].name}`)
  expect(await call('holdouts.exposures', { suite })).toMatchObject([{ task: id, kind: 'reveal' }])
})
