import { join } from 'node:path'
import { expect, test } from 'vitest'
import { decompress } from '#core/storage/database/blobs.ts'
import { decryptedPages } from '../support/pages.ts'
import { scratch } from '../support/scratch.ts'
import { suiteFolder } from '../support/suites.ts'
import { returned, team, vaultOf } from '../support/team.ts'

const refusedAs = (reason) => ({ details: { reason } })

test('the digits that one side reads out are those that the other sees, and no others enrol', async () => {
  const [custodian, reviewer] = await Promise.all(['Test lab', 'Reviewer A'].map(vaultOf))
  const { out: file, spoken } = await reviewer.call('team.writeIdentity', { out: scratch() })
  expect(spoken).toMatch(/^(\d{5} ){7}\d{5}$/)
  const misheard = spoken.replace(/^\d/, (digit) => (Number(digit) + 1) % 10)
  await expect(custodian.call('team.enrol', { file, fingerprint: misheard })).rejects.toThrow(
    'Nobody was enrolled',
  )
  expect(
    await custodian.call('team.enrol', { file, fingerprint: spoken.replaceAll(' ', '-') }),
  ).toMatchObject({ spoken })
})

test('a revoked key is refused even for a pack made earlier, and its unfinished work goes to another', async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A', 'Reviewer B')
  const [a, b] = reviewers
  const id = await queue()
  const { items } = await deliver(await pack(id, a), a)
  await a.call('queues.grade', { item: items[0].id, outcome: 'accepted' })
  await custodian.call('packs.receive', { file: await returned(a) })
  await a.call('queues.grade', { item: items[1].id, outcome: 'accepted' })
  const early = await returned(a)

  expect(await custodian.call('team.revoke', { name: a.name })).toMatchObject({
    holds: 6,
    returned: 1,
    unfinished: 5,
    seen: 2,
  })
  await expect(custodian.call('packs.receive', { file: early })).rejects.toMatchObject(refusedAs('revoked'))
  await expect(pack(id, a)).rejects.toMatchObject(refusedAs('revoked'))
  await expect(custodian.call('team.enrol', { file: await a.identity() })).rejects.toMatchObject(
    refusedAs('revoked'),
  )
  await expect(
    custodian.call('briefs.preview', { suite: 'suite', draft: { countersigner: a.name } }),
  ).rejects.toMatchObject(refusedAs('revoked'))
  await expect(pack(id, b)).rejects.toThrow('already has its 1 reviewer')
  expect(await custodian.call('team.reassign', { from: a.name, to: b.name })).toMatchObject({
    moved: 5,
    released: 0,
  })
  expect((await pack(id, b)).traces).toBe(5)
  expect(await custodian.call('team.roster', {})).toMatchObject([
    { holds: 6, returned: 1, unfinished: 0, revokedAt: expect.any(String) },
    { holds: 5, returned: 0, unfinished: 5, revokedAt: null },
  ])
  expect((await custodian.call('vault.check', {})).problems).toEqual([])
})

test('a second pack updates a trace and keeps the marks on it, and the first cannot undo that', async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A')
  const [a] = reviewers
  const id = await queue({ blind: false, filter: { task: 'wrong' } })
  const first = await pack(id, a)
  const { received, items } = await deliver(first, a)
  const item = items.find(({ refunds }) => refunds).id
  await a.call('queues.grade', { item, outcome: 'accepted', marks: [{ check: 'tone', met: true }] })
  const score = async () =>
    (await a.call('traces.list', { suite: received.suite })).items.find(({ model }) =>
      model.startsWith('acme'),
    ).score
  expect(await score()).toBe(100)

  const checks = [
    { type: 'contains', value: 'voucher', weight: 3 },
    { type: 'reviewer', id: 'tone', criterion: 'The reply is courteous.', weight: 1 },
  ]
  await custodian.call('suites.add', {
    path: suiteFolder({ wrong: { split: 'public', prompt: 'The wrong size arrived. Reply.', checks } }),
  })
  await custodian.call('suites.score', { suite: 'suite' })
  const second = await pack(id, a)
  const open = ({ out }) => a.call('packs.receive', { file: out })
  expect(await open(second)).toMatchObject({ added: 0, updated: 2 })
  for (const again of [first, second]) expect(await open(again)).toMatchObject({ updated: 0 })
  expect(await score()).toBe(25)
  expect(await custodian.call('packs.receive', { file: await returned(a) })).toMatchObject({ grades: 1 })
  await a.call('queues.undo', { item })
  expect(await score()).toBeNull()
  expect((await a.call('vault.check', {})).problems).toEqual([])
})

/** The tables in which a text is still stored, packed or not. */
function tablesHolding(db, text) {
  const plain = (value) =>
    Buffer.isBuffer(value) && value.toString('hex', 0, 5) === '0128b52ffd' ? decompress(value) : value
  return db
    .all("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'shadow')")
    .map(({ name }) => name)
    .filter((name) =>
      db
        .all(`SELECT * FROM ${name}`)
        .some((row) => Object.values(row).some((value) => String(plain(value)).includes(text))),
    )
}

test('a purge leaves nothing of a job but its links, and the receipt is recorded as a statement', async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A')
  const [a] = reviewers
  await a.call('suites.add', {
    path: suiteFolder({ own: { prompt: 'Count the lanterns.', checks: [{ type: 'contains', value: '4' }] } }),
  })
  const id = await queue()
  const { received, items } = await deliver(await pack(id, a), a)
  const { suite } = received
  await a.call('queues.grade', { item: items[0].id, outcome: 'partial', note: 'A quixotic reply.' })
  expect((await a.call('search.run', { text: 'quixotic' })).items).toHaveLength(1)
  await a.call('suites.seal', { suite: 'suite', out: join(scratch(), 'seal.json') })
  const purge = (more = {}) => a.call('packs.purge', { suite, out: scratch(), ...more })
  await expect(purge()).rejects.toThrow('that you have not returned')
  await expect(purge({ suite: 'suite' })).rejects.toThrow('Only a suite that came in a pack')
  await custodian.call('packs.receive', { file: await returned(a) })
  const secrets = [
    'violet umbrellas',
    'Nothing can be done',
    'read the complaint',
    'quixotic',
    'courteous',
    'IHDR',
  ]
  expect(secrets.filter((text) => tablesHolding(a.db, text).length === 0)).toEqual([])

  const inPages = () => secrets.filter((text) => decryptedPages(a.folder).includes(text))
  expect(inPages()).toContain('quixotic')

  const { out } = await purge()
  expect(inPages()).toEqual([])
  expect(secrets.flatMap((text) => tablesHolding(a.db, text))).toEqual([])
  expect(a.db.value(`SELECT count(*) FROM search_index WHERE search_index MATCH '"qui"'`)).toBe(0)
  expect(a.db.value('SELECT coalesce(sum(length(block)), 0) FROM search_index_data')).toBeLessThan(100)
  expect((await a.call('suites.list', {})).map((each) => [each.id, each.tasks])).toEqual([['suite', 1]])
  expect((await a.call('vault.check', {})).problems).toEqual([])

  const merge = () => custodian.call('packs.receive', { file: out })
  expect(await merge()).toMatchObject({ kind: 'receipt', suite: 'suite', stillHolds: false })
  expect(await custodian.call('team.roster', {})).toMatchObject([{ holds: 0, returned: 1, seen: 2 }])
  expect((await deliver(await pack(id, a), a)).received.added).toBe(6)
  expect(await merge()).toMatchObject({ stillHolds: true })
  expect(await custodian.call('team.roster', {})).toMatchObject([{ holds: 6 }])
  for (const { call } of [custodian, a]) expect((await call('vault.check', {})).problems).toEqual([])
  // A purge excuses only its own links.
  a.db.write((tx) => tx.run('UPDATE links SET subject = 0 WHERE ref = (SELECT max(ref) FROM links)'))
  expect((await a.call('vault.check', {})).ok).toBe(false)
})
