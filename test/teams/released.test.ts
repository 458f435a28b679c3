import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { recordSent } from '#core/review/teams/packs/store.ts'
import { unlockVault } from '#core/storage/vault/vault.ts'
import { scratch } from '#test/scratch.ts'
import { PIXEL } from '#test/team.ts'
import { startCore } from '#test/vault.ts'

// The packs are addressed to the owner of the released vault, and are never regenerated.
const RELEASED = join(import.meta.dirname, '../released')
const sample = (name) => join(RELEASED, 'pack-1', name)

test('the identity file and the packs of pack-1 still open whole', async () => {
  const vault = scratch()
  cpSync(join(RELEASED, 'vault-3/vault'), vault, { recursive: true })
  const { call, core } = startCore()
  await call('vault.unlock', { vault, passphrase: 'released sample' })
  await call('team.enrol', { file: sample('identity.json') })

  const shown = async (file) => {
    const { suite, queue } = await call('packs.receive', { file: sample(file) })
    await call('holdouts.reveal', { suite })
    const [{ id: item }] = (await call('queues.open', { queue })).items
    const { changes } = (await call('queues.playback', { item })).playback
    return { ...(await call('queues.trace', { item })), changes }
  }
  const common = { task: 'late', stepCount: 2, images: 2, criteria: [{ check: 'tone' }] }
  expect(await shown('blind.pack')).toMatchObject({
    ...common,
    model: null,
    changes: [{ patch: '+# by [model]\n' }],
  })
  expect(await shown('open.pack')).toMatchObject({ ...common, model: 'acme/zebra-9', scoreRange: [75, 100] })

  // The vault dates from before packs, so it is told what it sent.
  const { db } = await unlockVault(vault, 'released sample', () => new Date())
  const person = db.value('SELECT identity_ref FROM enrolments')
  for (const sent of JSON.parse(readFileSync(sample('sent.json'), 'utf8')))
    db.write((tx) => recordSent(tx, person, sent))
  db.close()
  expect(await call('packs.receive', { file: sample('grades.pack') })).toMatchObject({
    grades: 1,
    notes: 1,
    preferences: 1,
  })
  await call('holdouts.reveal', { suite: 'tool-failures' })
  const { grades, notes } = await call('traces.get', { traceId: 'imported' })
  expect(grades.find(({ own }) => !own)).toMatchObject({
    outcome: 'partial',
    failureReason: 'Incomplete',
    blind: true,
  })
  expect(core.image(notes[0].images[0].blob).bytes.toString('base64')).toBe(PIXEL)
  expect((await call('vault.check', {})).problems).toEqual([])
})
