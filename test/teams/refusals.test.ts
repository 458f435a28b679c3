import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { bytesOf } from '#core/lib/documents/source.ts'
import { identityOf } from '#core/review/teams/identity.ts'
import { verifyPack, writePack } from '#core/review/teams/packs/envelope.ts'
import { sealLines } from '#core/review/teams/packs/sealed-lines.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { scratch } from '#test/scratch.ts'
import { plaintext, returned, team, vaultOf } from '#test/team.ts'

const saved = (content, name = 'changed.pack') => join(scratch({ [name]: content }), name)
const links = ({ db }) => db.value('SELECT count(*) FROM links')
const refused = (reason, message) => ({
  code: 'blocked',
  details: { reason },
  message: expect.stringMatching(message),
})

/** Decrypts a pack as its recipient, edits its text, and encrypts it again. */
async function resealed(file, from, to, edit = (text) => text) {
  const text = await plaintext(file, from)
  const sealed = await sealLines([edit(text)], await identityOf(readOwner(to.db)))
  return saved(Buffer.concat(await Array.fromAsync(sealed)))
}

test('an altered pack, an unknown signer and the wrong recipient are each refused by name, and change nothing', async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A', 'Reviewer B')
  const [a, b] = reviewers
  const unaware = await custodian.copy()
  const made = await pack(await queue(), a)
  const receive = async (vault, file, signer?) => {
    const before = links(vault)
    const { error } = await vault.core.call('packs.receive', { file, signer })
    expect(links(vault)).toBe(before)
    return error
  }
  expect(await receive(a, made.out)).toMatchObject(
    refused('unknown-signer', /signed by "Test lab", a signer unknown/),
  )
  expect(await receive(a, made.out, b.fingerprint)).toMatchObject(
    refused('unknown-signer', /"Test lab", with another key than SHA256:\S+ Nothing/),
  )
  const forA = refused('wrong-recipient', /is for Reviewer A \(SHA256.*belongs to Reviewer B/)
  expect(await receive(b, made.out, custodian.fingerprint)).toMatchObject(forA)
  expect(await receive(b, await resealed(made.out, a, b), custodian.fingerprint)).toMatchObject(forA)

  const { items } = await deliver(made, a)
  await expect(returned(a)).rejects.toThrow('not graded or noted anything')
  for (const { id } of items) await a.call('queues.grade', { item: id, outcome: 'rejected' })
  const back = await returned(a)
  const edits = [(text) => text.replace('rejected', 'accepted'), (text) => text.replace(/\n.*/, '')]
  for (const edit of edits) {
    expect(await receive(custodian, await resealed(back, custodian, custodian, edit))).toMatchObject(
      refused('altered', /changed.pack was altered.*not what Reviewer A signed/),
    )
  }
  const newer = await resealed(back, custodian, custodian, (text) => text.replace('pack-1', 'pack-2'))
  expect((await receive(custodian, newer)).message).toContain('update Holdfast')
  expect(await receive(unaware, back)).toMatchObject(refused('not-assigned', /never asked of Reviewer A/))

  const namesake = await vaultOf('Reviewer A')
  const forged = join(scratch(), 'forged.pack')
  const to = await identityOf(readOwner(custodian.db))
  await writePack(forged, readOwner(namesake.db), {
    to,
    about: { kind: 'grades' },
    entries: [],
    onWhole() {},
  })
  expect(await receive(custodian, forged, namesake.fingerprint)).toMatchObject(
    refused('unknown-signer', /signed by "Reviewer A", .* unknown/),
  )
  expect((await receive(custodian, await a.identity())).message).toMatch(
    /not a Holdfast pack. It is an identity/,
  )
  const { rejected } = await custodian.call('imports.run', { suite: 'suite', paths: [back] })
  expect(rejected[0].reason).toMatch(/^It is a pack/)
  expect((await receive(custodian, saved(''))).message).toMatch(/is empty/)
})

test('no pack with a byte changed, or cut short, is accepted or taken for a bug', async () => {
  const owner = readOwner((await vaultOf('Test lab')).db)
  const file = join(scratch(), 'whole.pack')
  const entries = [['t', { note: 'A note.' }]]
  await writePack(file, owner, {
    to: await identityOf(owner),
    about: { kind: 'grades' },
    entries,
    onWhole() {},
  })
  const verify = (bytes) => verifyPack('a.pack', bytesOf(bytes), owner, { progress() {} }, () => {})
  const whole = readFileSync(file)
  expect((await verify(whole)).from.name).toBe('Test lab')
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 30, max: whole.length - 1 }), fc.nat(255), async (at, flip) => {
      const changed =
        flip < 40 ? whole.subarray(0, at) : whole.map((byte, index) => (index === at ? byte ^ flip : byte))
      await expect(verify(changed)).rejects.toMatchObject({ details: { reason: 'altered' } })
    }),
    { seed: 6, numRuns: 60 },
  )
})

test('a failure while packing reaches the caller and leaves no file', async () => {
  const owner = readOwner((await vaultOf('Test lab')).db)
  const folder = scratch()
  function* entries() {
    yield ['t', {}]
    throw new Error('Stopped')
  }
  const pack = { to: await identityOf(owner), about: { kind: 'grades' }, entries: entries(), onWhole() {} }
  await expect(writePack(join(folder, 'a.pack'), owner, pack)).rejects.toThrow('Stopped')
  expect(readdirSync(folder)).toEqual([])
})

test('an identity file survives Windows, but not an edit, a wrong fingerprint or a name that is taken', async () => {
  const [{ call, identity }, a, namesake] = await Promise.all(['Test lab', 'Zoë', 'zoë'].map(vaultOf))
  const text = readFileSync(await a.identity(), 'utf8')
  const enrol = (file, options = {}) => call('team.enrol', { file, ...options })
  const other = JSON.parse(readFileSync(await namesake.identity(), 'utf8'))
  await expect(enrol(saved({ ...JSON.parse(text), recipient: other.recipient }))).rejects.toThrow(
    'was altered',
  )
  await expect(enrol(saved(text), { fingerprint: namesake.fingerprint })).rejects.toThrow(
    'Nobody was enrolled',
  )
  await expect(enrol(await identity())).rejects.toThrow('own identity')
  await expect(enrol(saved('name,key'))).rejects.toThrow('not an identity file')

  const spoken = a.fingerprint.slice(7).replace(/.{4}/g, '$& ')
  const windows = `\uFEFF${text.replaceAll('\n', '\r\n')}`
  for (const content of [windows, Buffer.from(windows, 'utf16le')])
    expect(await enrol(saved(content), { fingerprint: spoken })).toMatchObject({
      name: 'Zoë',
      fingerprint: a.fingerprint,
    })
  await expect(enrol(await namesake.identity())).rejects.toThrow('already goes by')
  await enrol(await namesake.identity(), { name: 'Zoë 2' })
  expect((await call('team.roster', {})).map(({ name }) => name)).toEqual(['Zoë', 'Zoë 2'])
})
