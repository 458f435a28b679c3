import { existsSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { FIXED, HIDDEN_TESTS, repositoryTask, SUBMIT, saying, tap, use } from '#test/coding.ts'
import { NEW_TASK, question } from '#test/month.ts'
import { runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { vaultOf } from '#test/team.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'suite'
const later = (id, snapshot, split = 'holdout') =>
  repositoryTask({
    ...{ id, split, prompt: `Write what ${id} needs.` },
    checks: [{ type: 'tests', names: [`${id} doubles`] }],
    files: {
      ...snapshot,
      'hidden/test/new.sh': undefined,
      'hidden/test/twice.sh': tap(`${id} doubles`, '. ./src/twice.sh; [ "$(twice 2)" = 4 ]'),
      'solution/src/sum.sh': undefined,
      'solution/src/twice.sh': 'twice() { echo $(($1 * 2)); }\n',
    },
  })

test("a later commit's task does not leave unnoticed with an earlier holdout's fix or tests", async () => {
  const { call, importFiles } = await openTestVault()
  const at = scratch()
  const folder = suiteFolder(
    {},
    {},
    {
      ...repositoryTask({ id: 'early', split: 'holdout' }),
      ...later('has-fix', { 'repo/src/sum.sh': FIXED }),
      ...later('has-tests', { 'repo/test/new.sh': HIDDEN_TESTS, 'repo/NOTES': JSON.parse(NEW_TASK).prompt }),
      'tasks.jsonl': question('spare', 'Which quay is the deepest?', 'east'),
    },
  )
  await call('suites.add', { path: folder })
  await call('suites.seal', { suite, out: at })
  const SOLVES = 'the hidden tests of the holdout early (in suite)'
  const disclose = (task) => call('tasks.disclose', { suite, task, to: 'Buyer', out: at })
  for (const task of ['has-fix', 'has-tests']) await expect(disclose(task)).rejects.toThrow(SOLVES)

  const publish = (task, ...others) => ({ suite, retire: [{ task, publish: true }, ...others] })
  await expect(call('rollover.preview', publish('has-fix'))).rejects.toThrow(SOLVES)
  await call('rollover.preview', publish('has-fix', { task: 'early' }))
  await call('rollover.preview', publish('early'))
  const next = suiteFolder({}, {}, { 'tasks.jsonl': NEW_TASK })
  await expect(
    call('rollover.preview', { ...publish('has-tests', { task: 'early' }), folder: next }),
  ).rejects.toThrow('prompt of the holdout pilot-boats')

  await importFiles({ 'r.json': [{ task: 'has-fix', model: 'a', score: 40 }] })
  await call('briefs.issue', { suite, out: `${at}/brief` })
  const [{ digest }] = JSON.parse(readFileSync(`${at}/brief/evidence.json`, 'utf8')).traces
  const { recipient } = await call('challenges.makeKey', { out: `${at}/key` })
  const order = { suite, number: 1, name: digest, to: 'Buyer', recipient, out: `${at}/a.age` }
  await expect(call('challenges.answer', order)).rejects.toThrow(SOLVES)
  expect(existsSync(order.out)).toBe(false)
  expect((await call('challenges.answer', { ...order, withEarlierFixes: true })).alsoExposed).toEqual([
    'early',
  ])
  const { candidates } = await call('rollover.preview', { suite })
  expect(candidates.map(({ task }) => task).sort()).toEqual(['early', 'has-fix'])
  expect((await call('tasks.get', { suite, task: 'early' })).exposures).toContainEqual(
    expect.objectContaining({ recipient: 'Buyer' }),
  )

  await call('suites.add', {
    path: suiteFolder({}, { id: 'open' }, later('sample', { 'repo/src/sum.sh': FIXED }, 'public')),
  })
  await expect(call('suites.publish', { suite: 'open', out: `${at}/site` })).rejects.toThrow(SOLVES)
  const exporting = { format: 'folder', out: `${at}/tasks` }
  await expect(call('exports.tasks', { ...exporting, suite: 'open' })).rejects.toThrow(SOLVES)
  expect(
    (await call('exports.tasks', { ...exporting, suite, includeHoldouts: true, to: 'Lab' })).written,
  ).toBe(4)
})

test('a public task that holds a fix is run only by a trusted provider, and each way out exposes that holdout', async () => {
  const { call, addProvider, run } = await runnableVault(
    {
      ...repositoryTask({ id: 'early', split: 'holdout' }),
      ...later('sample', { 'repo/src/sum.sh': FIXED }, 'public'),
    },
    { respond: saying([use('read', { path: 'src/sum.sh' }), SUBMIT]) },
  )
  const exposures = async () =>
    (await call('tasks.get', { suite, task: 'early' })).exposures.map(
      ({ recipient, count }) => `${recipient.replace(/ \(.*/, '')} ${count}`,
    )
  const stranger = await addProvider('stranger', {}, { allowHoldout: false })
  await expect(run({ tasks: ['sample'], models: ['stranger/small'] })).rejects.toThrow(
    /snapshot of sample holds .* early .* stranger is not allowed/,
  )
  expect([stranger.calls, await exposures()]).toEqual([[], []])
  await run({ tasks: ['sample'], seeds: [1, 2] })
  expect(await exposures()).toEqual(['local 1'])

  const exporting = { suite, format: 'jsonl', out: scratch() }
  await expect(call('exports.traces', exporting)).rejects.toThrow('the holdout early')
  expect(await call('exports.traces', { ...exporting, includeHoldouts: true, to: 'Lab' })).toMatchObject({
    written: 2,
    holdouts: 1,
  })

  const [reviewer, verifier] = await Promise.all(['Reviewer', 'Verifier'].map(vaultOf))
  for (const each of [reviewer, verifier]) await call('team.enrol', { file: await each.identity() })
  const { id: queue } = await call('queues.create', { suite })
  const made = [
    await call('packs.make', { queue, to: 'Reviewer', out: scratch() }),
    await call('packs.sendTasks', {
      suite,
      tasks: ['sample'],
      to: 'Verifier',
      role: 'verifier',
      out: scratch(),
    }),
  ]
  expect(made.map(({ holdouts }) => holdouts)).toEqual([1, 1])
  expect(await exposures()).toEqual(['local 1', 'Lab 1', 'Reviewer 1', 'Verifier 1'])
})
