import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { signMessage } from '#core/lib/signing/ssh-signature.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { scratch } from '#test/scratch.ts'
import { GIVE_UP, suiteFolder } from '#test/suites.ts'
import { openTestVault, withRemedy } from '#test/vault.ts'

const suite = 'suite'

async function auditedVault() {
  const vault = await openTestVault()
  const { call, importFiles } = vault
  const open = {
    split: 'public',
    title: '<b>Sum</b> | it',
    prompt: 'Add up.',
    checks: [{ type: 'equals', value: 4 }],
  }
  await call('suites.add', { path: suiteFolder({ open, 'dead-service': GIVE_UP }) })
  await importFiles({
    'r.csv': 'traceId,task,model,score\nt1,open,a,20\nt2,open,b,100\nt3,dead-service,a,50',
  })
  const out = join(scratch(), 'dossier')
  return { ...vault, out, read: (name) => readFileSync(join(out, name), 'utf8') }
}

test('a dossier holds the audit, grades and chain, and verify says what was changed in it', async () => {
  const { call, db, out, read } = await auditedVault()
  await call('grades.save', { traceId: 't1', outcome: 'rejected', note: 'An internal remark.' })
  await call('audit.decide', { suite, task: 'open', decision: 'keep', reason: 'An internal reason.' })
  const { fingerprint } = await call('audit.dossier', { suite, task: 'open', out })
  const verify = () => call('briefs.verify', { path: out, signer: fingerprint })
  expect(await verify()).toMatchObject({ ok: true, kind: 'dossier', signerConfirmed: true })
  const original = read('dossier.json')
  expect(JSON.parse(original)).toMatchObject({
    factors: { determinism: { score: 100 } },
    traces: [{ traceId: 't2' }, { traceId: 't1', grades: [{ outcome: 'rejected', note: null }] }],
    chain: { links: ['task', 'trace', 'trace', 'grade', 'decision'].map((kind) => ({ kind })) },
  })
  expect(original + read('dossier.md')).not.toContain('internal')
  expect(read('dossier.md')).toContain(String.raw`# Dossier: \<b>Sum\</b> | it`)

  const problemsAfter = async (change, isSigned = true) => {
    const dossier = JSON.parse(original)
    change(dossier)
    const json = JSON.stringify(dossier)
    writeFileSync(join(out, 'dossier.json'), json)
    if (isSigned)
      writeFileSync(
        join(out, 'dossier.json.sig'),
        signMessage(readOwner(db).seed, 'holdfast-dossier', Buffer.from(json)),
      )
    return (await verify()).problems
  }
  const backdate = ({ chain }) => {
    for (const link of chain.links.slice(2)) link.at = '2020-01-01T00:00:00.000Z'
  }
  const broken = 'Link 3 of the chain is broken: its hash does not match.'
  expect(await problemsAfter(backdate, false)).toEqual([
    broken,
    expect.stringContaining('changed after signing'),
  ])
  expect(await problemsAfter(backdate)).toEqual([broken])
  expect(await problemsAfter(({ chain }) => chain.links.splice(1, 1))).toEqual([
    'Link 2 of the chain is missing.',
  ])
  expect(await problemsAfter(({ chain }) => chain.links.pop())).toEqual([
    expect.stringMatching(/^Link 5 .* missing/),
  ])
  expect(await problemsAfter((each) => Object.assign(each, { quality: 99 }))).toEqual([
    expect.stringContaining('as 99.0'),
  ])
  writeFileSync(join(out, 'dossier.json'), `${original}\r\n`)
  expect((await verify()).problems).toEqual([expect.stringContaining('The line ends were changed')])
  writeFileSync(join(out, 'dossier.md'), 'A sound task')
  expect(await problemsAfter(() => {})).toEqual([expect.stringMatching(/^dossier\.md .* changed/)])
})

test("a holdout's dossier needs a recipient, and is an exposure that its own chain shows", async () => {
  const { call, out, read } = await auditedVault()
  await expect(call('audit.dossier', { suite, task: 'dead-service', out })).rejects.toMatchObject(
    withRemedy('name-dossier-recipient'),
  )
  await call('audit.dossier', { suite, task: 'dead-service', out, to: 'The buyer' })
  expect(await call('holdouts.exposures', { suite })).toMatchObject([
    { kind: 'export', recipient: 'The buyer' },
  ])
  expect(JSON.parse(read('dossier.json')).chain.links.at(-1).kind).toBe('exposure')
  expect(read('dossier.json')).not.toMatch(/inventory lookup|escalate|canary/)
})

test('nothing is signed over a note that quotes a holdout, or over a broken chain', async () => {
  const { call, db, out } = await auditedVault()
  await call('grades.save', { traceId: 't1', outcome: 'partial', note: GIVE_UP.prompt, forBuyer: true })
  const issue = () => call('audit.dossier', { suite, task: 'open', out })
  await expect(issue()).rejects.toThrow('would give a holdout away')
  db.write((tx) => tx.run("UPDATE links SET at = '2020' WHERE chain > 0 AND seq = 2"))
  await expect(issue()).rejects.toThrow('Link 2 of the chain is broken')
  expect(existsSync(out)).toBe(false)
})
