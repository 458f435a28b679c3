import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { discloseTask } from '#core/benchmark/seals/disclose.ts'
import { commandLine } from '#test/command.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { ANSWERS, GIVE_UP, suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const other = (word) => ({ prompt: `Spell ${word} backwards.`, checks: [{ type: 'contains', value: 'x' }] })
const TASKS = {
  'give-up': { ...GIVE_UP, files: ['log.txt'] },
  'second-task': other('marmalade'),
  'third-task': other('tangerine'),
}
const folderOf = (tasks = TASKS, suite = {}, log = 'two failures') =>
  suiteFolder(tasks, suite, { 'tasks/give-up/log.txt': log })

async function sealed() {
  const vault = await openTestVault()
  await vault.call('suites.add', { path: folderOf() })
  return { ...vault, seal: await vault.call('suites.seal', { suite: 'suite', out: scratch() }) }
}

test('a seal shows nothing of its tasks, and a buyer checks one disclosed task against it without a vault', async () => {
  const { folder } = await openTestVault()
  const { json, run, home } = commandLine(folder)
  await json('suite', 'add', folderOf())
  const { out, fingerprint, root } = await json('suite', 'seal', 'suite')
  expect([
    out,
    readFileSync(out).length < 1000,
    filesHolding(home, ['give-up', 'inventory', 'canary']),
  ]).toEqual([join(home, 'suite-1.seal.json'), true, []])
  expect((await json('suite', 'seal', 'suite')).root).toBe(root)
  await json('task', 'disclose', 'give-up', '--suite', 'suite', '--to', 'The buyer', '--out', 'task.json')
  expect(filesHolding(home, ['marmalade', 'second-task'])).toEqual([])
  const verified = await run(['verify', 'task.json', '--seal', out, '--signer', fingerprint], {
    HOLDFAST_VAULT: '',
  })
  expect(verified).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('give-up is one of the 3 tasks'),
  })
  expect(await json('exposures', '--suite', 'suite')).toMatchObject([
    { task: 'give-up', kind: 'export', recipient: 'The buyer', count: 1 },
  ])
})

test('a disclosure fails if any part of it is changed, or if it belongs to another seal', async () => {
  const { call, seal } = await sealed()
  const { out } = await call('tasks.disclose', {
    suite: 'suite',
    task: 'give-up',
    to: 'Buyer',
    out: scratch(),
  })
  const original = readFileSync(out, 'utf8')
  const changes = [
    (file) => Object.assign(file.task.packet.checks[0], { value: 'retry' }),
    (file) => Object.assign(file, { index: (file.index + 1) % 3 }),
    (file) => Object.assign(file, { salt: '0'.repeat(64) }),
    (file) => Object.assign(file.files, { [Object.keys(file.files)[0]]: btoa('one failure') }),
    (file) => Object.assign(file.sealFile.seal, { tasks: 4 }),
    (file) => Object.assign(file.sealFile.seal, { sealedAt: '2020-01-01T00:00:00.000Z' }),
    (file) => file.proof.pop(),
  ]
  for (const change of changes) {
    const file = JSON.parse(original)
    change(file)
    writeFileSync(out, JSON.stringify(file))
    expect((await call('briefs.verify', { path: out })).ok, String(change)).toBe(false)
  }
  writeFileSync(out, original.replaceAll('\n', '\r\n'))
  expect((await call('briefs.verify', { path: out, seal: seal.out })).ok).toBe(true)
  expect((await call('briefs.verify', { path: out, seal: (await sealed()).seal.out })).ok).toBe(false)
})

test('nothing that a seal covers can change without a new version, and the old seal still proves the old task', async () => {
  const { call, seal, db } = await sealed()
  const edited = { ...TASKS, 'second-task': other('quince') }
  for (const path of [
    folderOf(edited),
    folderOf({ ...TASKS, extra: other('fig') }),
    folderOf(TASKS, { rubric: { a: 1 } }),
    folderOf(TASKS, {}, 'edited'),
  ]) {
    await expect(call('suites.add', { path })).rejects.toThrow('Give the suite a new version')
  }
  await expect(call('tasks.setSplit', { suite: 'suite', task: 'give-up', split: 'public' })).rejects.toThrow(
    'is sealed',
  )
  expect(await call('suites.add', { path: folderOf(edited, { version: 2 }) })).toMatchObject({
    changed: 1,
    unchanged: 2,
  })
  await expect(call('suites.add', { path: folderOf(edited) })).rejects.toThrow('has since moved on')
  const { out } = await call('tasks.disclose', {
    suite: 'suite',
    task: 'second-task',
    to: 'Buyer',
    out: scratch(),
  })
  expect([
    readFileSync(out, 'utf8').includes('marmalade'),
    (await call('briefs.verify', { path: out, seal: seal.out })).ok,
  ]).toEqual([true, true])
  expect((await call('vault.check', {})).problems).toEqual([])
  db.write((tx) => tx.exec("UPDATE sealed_tasks SET salt = '00' WHERE position = 0"))
  expect((await call('vault.check', {})).problems[0].message).toContain('no longer lead to its root')
})

test('the brief says which seal its traces ran under, and which were scored with later checks', async () => {
  const { call, seal, importFiles } = await sealed()
  const row = { task: 'give-up', output: ANSWERS.right }
  await importFiles({
    'r.json': [
      { ...row, model: 'after' },
      { ...row, model: 'before', createdAt: '2020-01-01' },
    ],
  })
  await call('suites.add', {
    path: folderOf(
      { ...TASKS, 'give-up': { ...TASKS['give-up'], checks: [GIVE_UP.checks[0]] } },
      { version: 2 },
    ),
  })
  await call('suites.score', { suite: 'suite' })
  const { markdown } = await call('briefs.preview', { suite: 'suite' })
  expect(markdown).toMatch(
    new RegExp(
      `1 trace ran under the seal of version 1.*${seal.root}.*did not run 1 of them.*Another version's checks scored 1`,
    ),
  )
  expect(markdown).toContain('1 trace ran under no seal')
})

test('a brief verifies against the seal that its traces ran under, and against no other', async () => {
  const { call, seal, importFiles } = await sealed()
  await importFiles({ 'r.json': [{ task: 'give-up', model: 'm', score: 50 }] })
  const { out: path } = await call('briefs.issue', { suite: 'suite', out: scratch() })
  await call('suites.add', { path: folderOf(TASKS, { version: 2 }) })
  const seals = [seal, await call('suites.seal', { suite: 'suite', out: scratch() }), (await sealed()).seal]
  expect(
    await Promise.all(seals.map(async ({ out }) => (await call('briefs.verify', { path, seal: out })).ok)),
  ).toEqual([true, false, false])
})

test('disclosing what a task asked as a holdout is an exposure, even once the task is public', async () => {
  const { call, db } = await sealed()
  const opened = { ...TASKS, 'second-task': { ...other('quince'), split: 'public' } }
  await call('suites.add', { path: folderOf(opened, { version: '2' }) })
  const job = { vault: { db }, progress() {} }
  discloseTask(job, { suite: 'suite', task: 'second-task', to: 'Buyer', out: scratch() })
  expect(await call('holdouts.exposures', { suite: 'suite' })).toContainEqual(
    expect.objectContaining({ task: 'second-task', kind: 'export', recipient: 'Buyer' }),
  )
})
