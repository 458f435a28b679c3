import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { MIGRATIONS, migrate } from '#core/storage/database/migrate.ts'
import { PASSPHRASE } from '#test/command.ts'
import { report, trajectory } from '#test/fixtures.ts'
import { filesHolding, filesIn, scratch } from '#test/scratch.ts'
import { openTestVault, startCore } from '#test/vault.ts'

async function protectedVault() {
  const { call } = startCore()
  const { vault, recoveryKey } = await call('vault.create', {
    vault: join(scratch(), 'vault'),
    name: 'Lab',
    passphrase: PASSPHRASE,
  })
  return { call, vault, recoveryKey }
}

describe('keys', () => {
  test('nothing readable is on disk, and a wrong passphrase says so and touches nothing', async () => {
    const { call, vault } = await protectedVault()
    await call('imports.run', {
      suite: 'suite',
      paths: [scratch({ 'r.csv': 'task,model,prompt\nhidden-task,m,hidden prompt' })],
    })
    expect(filesHolding(vault, ['hidden', 'SQLite format', 'CREATE TABLE'])).toEqual([])
    await call('vault.lock', {})
    const state = () =>
      filesIn(vault).map((file) => [file, statSync(file).mtimeMs, readFileSync(file, 'hex')])
    const before = state()
    await expect(call('vault.unlock', { vault, passphrase: 'wrong' })).rejects.toMatchObject({
      code: 'wrong-passphrase',
    })
    await expect(call('suites.list', {})).rejects.toMatchObject({ code: 'locked' })
    expect(state()).toEqual(before)
  })

  test('a changed passphrase replaces the old one, and the recovery key still opens the vault', async () => {
    const { call, vault, recoveryKey } = await protectedVault()
    await expect(call('vault.changePassphrase', { passphrase: 'wrong', newPassphrase: 'x' })).rejects.toThrow(
      'Wrong passphrase',
    )
    await call('vault.changePassphrase', {
      passphrase: PASSPHRASE,
      newPassphrase: 'a quiet caf\u00e9 by the quay',
    })
    await expect(call('vault.unlock', { vault, passphrase: PASSPHRASE })).rejects.toThrow('Wrong passphrase')
    await call('vault.unlock', { vault, passphrase: 'a quiet cafe\u0301 by the quay' })
    await expect(call('vault.recover', { vault, recoveryKey: 'AAAA', newPassphrase: 'x' })).rejects.toThrow(
      'not the recovery key',
    )
    await call('vault.recover', {
      vault,
      recoveryKey: recoveryKey.toLowerCase().replaceAll('-', ' '),
      newPassphrase: 'the third lantern oyster',
    })
    expect(await call('vault.unlock', { vault, passphrase: 'the third lantern oyster' })).toMatchObject({
      owner: 'Lab',
    })
    expect(await call('vault.check', {})).toMatchObject({ ok: true, links: 4 })
  })

  test('a damaged key file is not a wrong passphrase, and a vault is never created over another', async () => {
    const { call, vault } = await protectedVault()
    await expect(call('vault.create', { vault, name: 'Other', passphrase: PASSPHRASE })).rejects.toThrow(
      'already holds a vault',
    )
    const keys = join(vault, 'keys.json')
    writeFileSync(keys, readFileSync(keys, 'utf8').replace(/"salt": "..../, '"salt": "AAAA'))
    await expect(call('vault.unlock', { vault, passphrase: PASSPHRASE })).rejects.toMatchObject({
      code: 'damaged',
    })
  })

  test('an idle window locks, and input puts that off', async () => {
    let minutes = 0
    const { call } = await openTestVault({
      clock: () => new Date(minutes * 60_000),
      window: { settingsFolder: scratch(), requestedVault: null },
    })
    minutes = 14
    await call('vault.touch', {})
    minutes = 28
    await new Promise((done) => setTimeout(done, 1200))
    expect(await call('vault.status', {})).not.toBeNull()
    minutes = 30
    await expect.poll(() => call('vault.status', {}), { timeout: 10_000 }).toBeNull()
  })
})

describe('migrations', () => {
  test('a newer vault is refused by name', async () => {
    const { call, db, folder } = await openTestVault()
    db.write((tx) => tx.exec("PRAGMA user_version = 99; INSERT INTO migrations VALUES (99, '9.9.9', '')"))
    await expect(call('vault.unlock', { vault: folder })).rejects.toThrow(
      /format 99, written by Holdfast 9\.9\.9/,
    )
  })

  test('a migration that fails changes nothing, and one that works runs once', async () => {
    const { db, folder } = await openTestVault()
    expect(() => migrate(db, folder, [...MIGRATIONS, 'CREATE TABLE extra (a); nonsense'])).toThrow()
    expect(db.value('PRAGMA user_version')).toBe(MIGRATIONS.length)
    for (const _ of [1, 2]) migrate(db, folder, [...MIGRATIONS, 'CREATE TABLE extra (a)'])
    expect(db.value('PRAGMA user_version')).toBe(MIGRATIONS.length + 1)
  })
})

describe('check', () => {
  test.each([
    [
      "UPDATE grades SET note = 'Fine'",
      /Row 1 of grades, a grade of trace t-\w+, was altered after link 4 of the chain of task x-1/,
    ],
    ['UPDATE traces SET score = 100', /score is 100, but its record gives 0/],
    ["UPDATE traces SET model = 'rival'", /model is rival/],
    ["UPDATE steps SET body = x'007b7d' WHERE position = 1", /its steps were changed/],
    ["UPDATE parts SET content = x'007b7d' WHERE ref = 1", /its content was changed/],
    ["UPDATE blobs SET body = x'0041' WHERE rowid = 1", /stored content \w+ was changed/],
    ["UPDATE task_versions SET split = 'public'", /version 1 of task x-1, was altered/],
    [
      "UPDATE links SET at = '2020' WHERE chain = 1 AND seq = 2",
      /Link 2 of the chain of task x-1 in suite is broken/,
    ],
    ['DELETE FROM links WHERE chain = 0 AND seq = 2', /Link 2 of the vault's chain is missing/],
    ['DELETE FROM grades', /The grade recorded by link 4 .* is gone/],
    ["DELETE FROM grades; DELETE FROM links WHERE kind = 'grade'", /links were written, but only/],
    [
      "INSERT INTO grades (ref, trace_ref, reviewer, identity_ref, outcome, note, for_buyer, created_at) SELECT 2, trace_ref, 'x', NULL, 'accepted', NULL, 0, '' FROM grades",
      /Row 2 of grades.* is on no chain/,
    ],
  ])('it names what "%s" did', async (tampering, message) => {
    const { importFiles, call, db, traces } = await openTestVault()
    await importFiles({ 'run/x-1.traj.json': trajectory('x-1'), 'run/logs/x-1/report.json': report(false) })
    await call('grades.save', { traceId: (await traces())[0].traceId, outcome: 'rejected', note: 'Wrong' })
    db.write((tx) => tx.exec(tampering))
    expect((await call('vault.check', {})).problems[0]?.message).toMatch(message)
  })

  test("a task's chain that was neatly cut is caught by the checkpoint of a brief", async () => {
    const { importFiles, call, db, traces } = await openTestVault()
    await importFiles({ 'r.csv': 'task,model,score\na,m,50' })
    await call('grades.save', { traceId: (await traces())[0].traceId, outcome: 'rejected' })
    await call('briefs.issue', { suite: 'suite', out: join(scratch(), 'brief') })
    expect((await call('vault.check', {})).ok).toBe(true)
    db.write((tx) =>
      tx.exec(
        "DELETE FROM grades; DELETE FROM links WHERE kind = 'grade'; UPDATE sqlite_sequence SET seq = seq - 1",
      ),
    )
    expect((await call('vault.check', {})).problems[0].message).toContain('no longer leads to the root')
  })
})

test('a revised grade keeps its note unless told otherwise, and the earlier grade stays', async () => {
  const { importFiles, call } = await openTestVault()
  await importFiles({ 'r.csv': 'traceId,task,model,score\nt,a,m,50' })
  await call('grades.save', { traceId: 't', outcome: 'partial', note: 'First', forBuyer: true })
  await call('grades.draft', {
    traceId: 't',
    draft: { outcome: null, note: 'Half a thought', forBuyer: false },
  })
  await call('grades.save', { traceId: 't', outcome: 'accepted' })
  await call('grades.save', { traceId: 't', outcome: 'accepted', note: 'Second' })
  await call('holdouts.reveal', { suite: 'suite' })
  const { grades, draft, score } = await call('traces.get', { traceId: 't' })
  expect(grades.map(({ note, forBuyer, current }) => [note, forBuyer, current])).toEqual([
    ['First', true, false],
    ['First', true, false],
    ['Second', false, true],
  ])
  expect([draft.note, score]).toEqual(['Half a thought', 50])
})
