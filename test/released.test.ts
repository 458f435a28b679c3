import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { releasedVault } from '#test/copies.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault, startCore } from '#test/vault.ts'

// Each folder holds what a release wrote, and is never regenerated: every later release must read it whole.
const RELEASED = join(import.meta.dirname, 'released')

test.each(['vault-3'])('the vault, brief, seal and disclosure of %s still open whole', async (name) => {
  const folder = scratch()
  cpSync(join(RELEASED, name), folder, { recursive: true })
  const { call } = startCore()
  const { fingerprint } = await call('vault.unlock', {
    vault: join(folder, 'vault'),
    passphrase: 'released sample',
  })
  const suite = { suite: 'tool-failures' }
  expect((await call('vault.check', { briefs: [join(folder, 'brief')] })).problems).toEqual([])
  expect(await call('traces.get', { traceId: 'imported' })).toMatchObject({
    score: 40,
    hasPatch: true,
    grades: [{ note: 'It ignores the hint.' }],
  })
  expect((await call('runs.replay', suite)).map(({ identical }) => identical)).toEqual([
    null,
    true,
    true,
    true,
  ])
  expect(
    await call('imports.run', {
      ...suite,
      paths: [scratch({ 'r.json': [{ task: 'give-up', model: 'later' }] })],
    }),
  ).toMatchObject({ imported: 1 })
  for (const path of ['brief', 'seal.json', 'disclosure.json']) {
    const verification = await call('briefs.verify', {
      path: join(folder, path),
      signer: fingerprint,
      seal: join(folder, 'seal.json'),
    })
    expect(verification.problems).toEqual([])
  }
})

// From format 9 on, a sample also holds what its own release answered about it.
test.each(['vault-9', 'vault-15'])(
  '%s gives the answers that its release gave, and its pack, attestation, brief and seal still count',
  async (name) => {
    const folder = scratch()
    cpSync(join(RELEASED, name), folder, { recursive: true })
    const at = (file) => join(folder, file)
    const { call } = startCore()
    const { fingerprint: signer } = await call('vault.unlock', {
      vault: at('vault'),
      passphrase: 'released sample',
    })
    const suite = { suite: 'suite' }
    await call('holdouts.reveal', suite)
    const answers = readFileSync(at('answers.jsonl'), 'utf8').trim().split('\n')
    for (const [method, input, answer] of answers.map((line) => JSON.parse(line))) {
      // Reviewers rejected both traces of this model, which its release left out of the figures.
      if (method === 'suites.leaderboard' && name === 'vault-15') {
        expect((await call(method, input)).models).toMatchObject([
          answer.models[0],
          { model: 'sample/other', score: 0, outcomes: answer.models[1].outcomes },
        ])
        continue
      }
      expect.soft({ answer: await call(method, input) }, method).toMatchObject({ answer })
    }

    expect((await call('runs.replay', suite)).flatMap(({ identical }) => identical ?? [])).not.toContain(
      false,
    )
    expect(await call('runs.replay', { ...suite, task: 'sum' })).toContainEqual(
      expect.objectContaining({ identical: true }),
    )
    expect(await call('imports.run', { ...suite, paths: [at('traces.json')] })).toMatchObject({
      imported: 0,
      duplicates: 2,
    })
    expect(await call('packs.receive', { file: at('unmerged.pack') })).toMatchObject({ grades: 1 })
    expect(await call('suites.accept', { ...suite, path: at('attestation.json') })).toMatchObject({
      tasks: 1,
      replication: { agreed: 9, compared: 9 },
    })
    expect(
      (await call('briefs.verify', { path: at('brief'), signer, seal: at('seal.json') })).problems,
    ).toEqual([])
    expect((await call('vault.check', { briefs: [at('brief')] })).problems).toEqual([])
    if (name === 'vault-9') return

    const against = { signer, brief: at('brief') }
    expect(await call('briefs.verify', { path: at('correction'), ...against })).toMatchObject({
      problems: [],
      recomputed: true,
    })
    expect(
      (await call('briefs.verify', { path: at('challenge.age'), key: at('buyer.key'), ...against })).problems,
    ).toEqual([])
    expect((await call('vault.check', { briefs: [at('correction')] })).problems).toEqual([])
    const restored = await call('vault.restore', {
      backup: at('backup'),
      vault: scratch(),
      passphrase: 'released sample',
    })
    expect(restored.check).toMatchObject({ problems: [], erased: 1 })
    const exported = await (await openTestVault()).call('imports.run', {
      ...suite,
      paths: [at('exported.jsonl')],
    })
    expect(exported).toMatchObject({
      imported: answers.filter((line) => line.startsWith('["traces.get"')).length,
      rejected: [],
    })
  },
)

test('vault-24 keeps its findings, drafts, mined task, selection and brief', async () => {
  const { call } = startCore()
  await call('vault.unlock', { vault: await releasedVault('vault-24') })
  await call('holdouts.reveal', { suite: 'suite' })
  for (const line of readFileSync(join(RELEASED, 'vault-24/answers.jsonl'), 'utf8').trim().split('\n')) {
    const [method, input, answer] = JSON.parse(line)
    expect.soft({ answer: await call(method, input) }, method).toMatchObject({ answer })
  }
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('a countersigned brief of the second format is still recomputed', async () => {
  const verification = await startCore().call('briefs.verify', { path: join(RELEASED, 'brief-2') })
  expect(verification).toMatchObject({ problems: [], recomputed: true, countersigners: [expect.any(String)] })
})
