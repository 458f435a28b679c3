import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { syncServiceOf } from '#core/storage/vault/sync-service.ts'
import { commandLine, PASSPHRASE } from '#test/command.ts'
import { ROOT } from '#test/paths.ts'
import { filesHolding, filesIn, scratch } from '#test/scratch.ts'
import { csvOfRows, openTestVault, startCore } from '#test/vault.ts'

const fresh = () => join(scratch(), 'restored')
const ONE_TRACE = { 'r.csv': 'traceId,task,model,score,prompt\nt,a,m,50,hidden prompt' }

test('a backup is encrypted, opens with its own passphrase or the recovery key, and never replaces a vault', async () => {
  const { call } = startCore()
  const { vault, recoveryKey } = await call('vault.create', {
    vault: fresh(),
    name: 'Lab',
    passphrase: PASSPHRASE,
  })
  await call('imports.run', { suite: 'suite', paths: [scratch(ONE_TRACE)] })
  const { json, run } = commandLine(vault)
  const { out: backup } = await json('backup', '--out', scratch())
  expect(readdirSync(backup)).toEqual(['backup.db', 'backup.json', 'keys.json'])
  expect(filesHolding(backup, ['hidden', 'SQLite format', 'CREATE TABLE'])).toEqual([])
  expect((await call('vault.backups', {})).last.out).toBe(backup)
  await expect(call('vault.backUp', { out: join(vault, 'copies') })).rejects.toThrow('inside the vault')
  await expect(call('vault.restore', { backup, vault, passphrase: PASSPHRASE })).rejects.toThrow(
    'never replaces',
  )
  await expect(call('vault.unlock', { vault: backup, passphrase: PASSPHRASE })).rejects.toThrow('is a backup')

  const target = fresh()
  const refused = await run(['restore', backup, '--vault', target], { HOLDFAST_PASSPHRASE: 'wrong' })
  expect([refused.code, existsSync(target)]).toEqual([2, false])
  expect((await json('restore', backup, '--vault', target)).check).toMatchObject({ ok: true })
  const recovered = await call('vault.restore', {
    backup,
    vault: fresh(),
    recoveryKey,
    passphrase: 'a new lantern oyster',
  })
  await call('vault.unlock', { vault: recovered.vault, passphrase: 'a new lantern oyster' })
  expect(await call('traces.get', { traceId: 't' })).toMatchObject({ score: 50 })
})

test('backups made during an import and grading each hold one whole moment', async () => {
  const { call, importFiles } = await openTestVault()
  await importFiles(ONE_TRACE)
  let [graded, isImporting] = [0, true]
  const importing = importFiles({ 'big.csv': csvOfRows(4000) }).finally(() => (isImporting = false))
  const grading = (async () => {
    while (isImporting) {
      await call('grades.save', { traceId: 't', outcome: 'partial', note: String(graded) })
      graded += 1
      await new Promise((done) => setTimeout(done, 20))
    }
  })()
  const [backups, out] = [[], scratch()]
  while (isImporting) backups.push([graded, (await call('vault.backUp', { out })).out])
  await Promise.all([importing, grading])
  for (const [acknowledged, backup] of [0.4, 0.8].map(
    (share) => backups[Math.floor(backups.length * share)],
  )) {
    const { vault, check } = await call('vault.restore', { backup, vault: fresh() })
    expect(check.problems).toEqual([])
    await call('vault.unlock', { vault })
    expect([1, 4001]).toContain(await call('traces.count', { suite: 'suite' }))
    expect((await call('traces.get', { traceId: 't' })).grades.length).toBeGreaterThanOrEqual(acknowledged)
  }
})

test('a damaged, cut, unfinished, newer or cancelled backup restores nothing', async () => {
  const { call, core } = await openTestVault()
  const { out } = await call('vault.backUp', { out: scratch() })
  const edit = (name, change) => (folder) =>
    writeFileSync(join(folder, name), change(readFileSync(join(folder, name))))
  for (const [spoil, message] of [
    [edit('backup.db', (bytes) => bytes.fill(0, 9000, 9016)), /backup\.db is damaged/],
    [(folder) => truncateSync(join(folder, 'backup.db'), 8192), /cut short, at 8192 of/],
    [edit('backup.json', () => '{'), /backup\.json is damaged/],
    [edit('backup.json', () => '{"format": 2}'), /newer Holdfast/],
    [edit('keys.json', () => ''), /keys\.json is damaged/],
  ]) {
    const [backup, vault] = [scratch(), scratch()]
    cpSync(out, backup, { recursive: true })
    spoil(backup)
    await expect(call('vault.restore', { backup, vault })).rejects.toThrow(message)
    expect(readdirSync(vault)).toEqual([])
  }
  await expect(call('vault.restore', { backup: scratch(), vault: fresh() })).rejects.toThrow(
    'not a finished backup',
  )
  await expect(call('vault.restore', { backup: dirname(out), vault: fresh() })).rejects.toThrow(
    `such as ${out}.`,
  )

  const left = scratch()
  const cancelled = [
    call('vault.restore', { backup: out, vault: join(left, 'vault'), job: 'j' }),
    call('vault.backUp', { out: left, job: 'j' }),
  ]
  await core.call('jobs.cancel', { job: 'j' })
  expect((await Promise.allSettled(cancelled)).map(({ reason }) => reason.code)).toEqual([
    'cancelled',
    'cancelled',
  ])
  expect(filesIn(left)).toEqual([])
})

test('an old vault is backed up before its migration; the copy follows the passphrase, and goes with an erasure', async () => {
  const vault = scratch()
  cpSync(join(ROOT, 'test/released/vault-3/vault'), vault, { recursive: true })
  const [{ call }, other] = [startCore(), commandLine(vault)]
  const passphrase = 'released sample'
  const [status] = await Promise.all([
    other.run(['status'], { HOLDFAST_PASSPHRASE: passphrase }),
    call('vault.unlock', { vault, passphrase }),
  ])
  const backup = join(vault, 'backup-of-format-3')
  expect([status.code, (await call('vault.backups', {})).automatic]).toEqual([0, [backup]])
  expect(JSON.parse(readFileSync(join(backup, 'backup.json'), 'utf8')).vaultFormat).toBe(3)
  await call('vault.changePassphrase', { passphrase, newPassphrase: 'a new lantern oyster' })
  expect(
    (await call('vault.restore', { backup, vault: fresh(), passphrase: 'a new lantern oyster' })).check.ok,
  ).toBe(true)
  expect((await call('traces.erase', { traceIds: ['imported'], reason: 'Asked' })).backupsRemoved).toEqual([
    backup,
  ])
  expect([existsSync(backup), (await call('vault.check', {})).problems]).toEqual([false, []])
})

test('a folder that a sync service copies is known by its name, its marker or where its link leads', async () => {
  const home = scratch({
    '.dropbox/info.json': '',
    'shared/.stfolder/x': '',
    'work/.sync_0a1b2c3d4e5f.db': '',
  })
  mkdirSync(join(home, 'Dropbox (Lab)'))
  symlinkSync(join(home, 'Dropbox (Lab)'), join(home, 'link'))
  const services = {
    'link/vault': 'Dropbox',
    'OneDrive - Lab/a/vault': 'OneDrive',
    'Library/Mobile Documents/com~apple~CloudDocs/vault': 'iCloud Drive',
    'Library/CloudStorage/GoogleDrive-lab/vault': 'Google Drive',
    'shared/a/vault': 'Syncthing',
    'work/vault': 'Nextcloud or ownCloud',
    'Holdfast/vault': null,
    'not-Dropbox/vault': null,
  }
  for (const [path, service] of Object.entries(services))
    expect(syncServiceOf(join(home, path)), path).toBe(service)
  cpSync((await openTestVault()).folder, join(home, 'shared/vault'), { recursive: true })
  const { stderr } = await commandLine(join(home, 'shared/vault')).run(['status'])
  expect(stderr).toMatch(/^Warning: The vault is in a folder that Syncthing copies/)
})
