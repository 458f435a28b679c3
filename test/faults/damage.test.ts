import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CATALOGUE } from '#core/app/features.ts'
import { digestContent, GENESIS, hashLink } from '#core/storage/chain/link.ts'
import { commandLine } from '#test/command.ts'
import { copyOf } from '#test/copies.ts'
import { decryptedPages, PAGE } from '#test/pages.ts'
import { filesIn, scratch } from '#test/scratch.ts'
import { openTestVault, startCore } from '#test/vault.ts'

const suite = { suite: 'suite' }
const contents = (folder) => filesIn(folder).map((file) => [file, readFileSync(file, 'base64')])
const messages = async (call, ...briefs) =>
  (await call('vault.check', { briefs })).problems.map(({ message }) => message)

function flip(folder, page) {
  const bytes = readFileSync(join(folder, 'vault.db'))
  bytes[page * PAGE + 2000] ^= 1
  writeFileSync(join(folder, 'vault.db'), bytes)
}

test('a damaged page is named with what it affects, the rest still reads, and nothing is deleted', async () => {
  const { importFiles, core, db, folder } = await openTestVault()
  const row = (index) => ({
    ...{ traceId: `t${index}`, task: 'a', model: 'm', split: 'public' },
    messages: [{ role: 'assistant', content: `step-of-${index}. ${randomBytes(450).toString('hex')}` }],
  })
  await importFiles({ 'r.json': Array.from({ length: 40 }, (_, index) => row(index)) })
  const backUp = async () => (await core.call('vault.backUp', { out: scratch() })).value.out
  const [good, spoilt] = [await backUp(), await backUp()]
  truncateSync(join(spoilt, 'backup.db'), PAGE)
  await core.close()
  db.close()
  const usable = PAGE - 80
  const pages = decryptedPages(folder)
  const page = Math.floor(pages.indexOf('step-of-20.') / usable)
  const onPage = [...String(pages.subarray(page * usable, (page + 1) * usable)).matchAll(/step-of-(\d+)/g)]
  flip(folder, page)
  const before = contents(folder)

  const { code, stdout } = await commandLine(folder).run(['check'])
  expect(code).toBe(1)
  expect(stdout).toMatch(/damaged, in the table steps: a page fails its checksum\. Nothing was deleted/)
  expect(stdout).toContain(`The newest good backup is ${good}`)
  const named = [...stdout.matchAll(/Unreadable: the attempt of trace t(\d+)/g)]
  expect(named.map(([, index]) => index)).toEqual(onPage.map(([, index]) => index).sort())
  expect(contents(folder)).toEqual(before)

  const { call } = startCore()
  await call('vault.unlock', { vault: folder })
  await expect(call('traces.steps', { traceId: 't20' })).rejects.toMatchObject({ code: 'damaged' })
  expect((await call('traces.steps', { traceId: 't0' })).items).toHaveLength(1)

  const backups = scratch()
  const rescue = await call('vault.backUp', { out: backups })
  expect([rescue.lacksRowsOf, readdirSync(backups)]).toEqual([
    ['steps'],
    [expect.stringMatching(/^holdfast-rescue-/)],
  ])
  const restored = await call('vault.restore', { backup: rescue.out, vault: join(scratch(), 'rescued') })
  expect(restored.check.problems.map(({ message }) => /trace t(\d+)/.exec(message)[1]).sort()).toEqual(
    named.map(([, index]) => index),
  )
  expect(restored.lacksRowsOf).toEqual(['steps'])
  await call('vault.unlock', { vault: restored.vault })
  expect((await call('search.run', { text: 'step-of-' })).items).toHaveLength(40)
  await call('grades.save', { traceId: 't39', outcome: 'accepted' })
  expect((await call('vault.backUp', { out: backups })).lacksRowsOf).toBeUndefined()
})

test('a vault too damaged to open says so, never that the passphrase is wrong, and is left as it is', async () => {
  const { core, db, folder: sound } = await openTestVault()
  await core.close()
  db.close()
  const { call } = startCore()
  for (const [spoil, message] of [
    [(folder) => flip(folder, 0), /database is damaged/],
    [(folder) => truncateSync(join(folder, 'vault.db'), 3 * PAGE), /database is damaged/],
    [(folder) => rmSync(join(folder, 'vault.db')), /vault\.db is missing/],
    [(folder) => rmSync(join(folder, 'keys.json')), /keys\.json is missing.*from any backup/],
    [(folder) => truncateSync(join(folder, 'keys.json'), 50), /keys\.json is damaged.*from any backup/],
    [(folder) => truncateSync(join(folder, 'vault.db'), 0), /vault\.db is empty/],
  ]) {
    const vault = copyOf(sound)
    spoil(vault)
    const before = contents(vault)
    await expect
      .soft(call('vault.unlock', { vault }))
      .rejects.toMatchObject({ code: 'damaged', message: expect.stringMatching(message) })
    expect.soft((await commandLine(vault).run(['check'])).stdout).not.toContain('holdfast check')
    expect.soft(contents(vault), String(message)).toEqual(before)
  }
})

/** What someone with the passphrase could do after changing rows: hash every link again. */
function rehash(tx) {
  const heads = new Map()
  for (const link of tx.all('SELECT * FROM links ORDER BY ref')) {
    const { chain, ...content } = tx.get(CATALOGUE.recordKinds.get(link.kind).select, link.subject)
    const digest = digestContent(content, link.salt)
    heads.set(chain, hashLink({ ...link, digest, previous: heads.get(chain) ?? GENESIS }))
    tx.run(
      'UPDATE links SET digest = unhex(?), hash = unhex(?) WHERE ref = ?',
      digest,
      heads.get(chain),
      link.ref,
    )
  }
}

/** Deletes a brief, its checkpoint and all since, so that what is left is a whole and shorter history. */
function cutBefore(tx, ref) {
  for (const { kind, subject } of tx.all(
    'SELECT kind, subject FROM links WHERE ref >= ? ORDER BY ref DESC',
    ref,
  ))
    tx.run(`DELETE FROM ${CATALOGUE.recordKinds.get(kind).table} WHERE ref = ?`, subject)
  tx.run('DELETE FROM links WHERE ref >= ?', ref)
  tx.run("UPDATE sqlite_sequence SET seq = ? WHERE name = 'links'", ref - 1)
}

async function withBrief(options = {}) {
  const vault = await openTestVault()
  await vault.importFiles({ 'r.csv': 'traceId,task,model,score\nt,a,m,50' })
  await vault.call('grades.save', { traceId: 't', outcome: 'rejected' })
  const issue = async () =>
    (await vault.call('briefs.issue', { ...suite, out: join(scratch(), 'brief'), ...options })).out
  return { ...vault, issue, brief: await issue() }
}

test.each([false, true])(
  'a shortened history passes alone, and fails against a brief (anonymous: %s)',
  async (anonymous) => {
    const { call, db, brief, issue } = await withBrief({ anonymous })
    const next = db.value('SELECT max(ref) + 1 FROM links')
    await call('grades.save', { traceId: 't', outcome: 'accepted' })
    const later = await issue()
    expect(await messages(call, brief, later)).toEqual([])
    db.write((tx) => cutBefore(tx, next))
    expect(await messages(call, brief)).toEqual([])
    expect(await messages(call, brief, later)).toEqual([
      expect.stringContaining(`${later} signed. The chain was rewritten or cut`),
    ])
  },
)

test('a rewritten history fails against the briefs that the vault keeps, and against a copy once those are gone', async () => {
  const { call, db, brief, folder } = await withBrief()
  const checkpoint = db.value(
    "SELECT l.ref FROM links l JOIN events e ON e.ref = subject WHERE kind = 'event' AND name = 'checkpoint'",
  )
  db.write((tx) => {
    tx.run("UPDATE imports SET file = 'other.csv'")
    rehash(tx)
  })
  expect(await messages(call)).toEqual([expect.stringMatching(/lacks the head that brief 1 of suite signed/)])
  db.write((tx) => {
    cutBefore(tx, checkpoint)
    tx.run("UPDATE grades SET outcome = 'accepted'")
    rehash(tx)
  })
  await call('briefs.issue', { ...suite, out: join(scratch(), 'brief') })
  expect(await messages(call)).toEqual([])
  expect(await commandLine(folder).run(['check', '--brief', brief])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('was rewritten or cut short'),
  })
})

test("a restore, another vault's brief and an altered brief are each told from a rewrite", async () => {
  const { call, brief, issue } = await withBrief()
  const { out: backup } = await call('vault.backUp', { out: scratch() })
  const later = await issue()
  await call('vault.unlock', { vault: (await call('vault.restore', { backup, vault: scratch() })).vault })
  expect(await messages(call, brief, later, join(import.meta.dirname, '../released/brief-2'))).toEqual([
    expect.stringMatching(/records a restore from a backup of .* the brief is later/),
    expect.stringContaining("not this vault's key"),
  ])
  writeFileSync(join(brief, 'brief.md'), ' ', { flag: 'a' })
  await expect(messages(call, brief)).rejects.toThrow('is not as it was signed')
})
