import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { Decrypter, Encrypter } from 'age-encryption'
import { expect, test } from 'vitest'
import { canonicalJson, sha256, sha384 } from '#core/lib/signing/canonical.ts'
import { signMessage } from '#core/lib/signing/ssh-signature.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { editAndSign } from '#test/briefs.ts'
import { briefedMonth } from '#test/month.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault, startCore, withRemedy } from '#test/vault.ts'

const suite = 'suite'

test('an answer opens only for its buyer, matches the brief as it stood, and proposes retirement', async () => {
  const { call, db, at, issue, first, disputed } = await briefedMonth()
  const buyer = startCore().call
  const { recipient } = await buyer('challenges.makeKey', { out: at('buyer.key') })
  await expect(buyer('challenges.makeKey', { out: at('buyer.key') })).rejects.toThrow('exists')
  const { traceId } = await call('briefs.lookUp', { suite, number: 1, name: disputed.digest })
  await call('traces.override', { traceId, check: 'contains-1', met: true, reason: 'A numeral is fine.' })

  const order = {
    suite,
    number: 1,
    name: disputed.task.toLowerCase(),
    to: 'Harbour board',
    recipient,
    out: at('a.age'),
  }
  const secret = readFileSync(at('buyer.key'), 'utf8').split('\n')[1]
  await expect(call('challenges.answer', { ...order, recipient: secret })).rejects.toThrow('secret key')
  await expect(call('challenges.answer', { ...order, recipient: `${recipient}q` })).rejects.toThrow(
    'mistyped',
  )
  await expect(call('challenges.answer', { ...order, name: 'lamp-oil' })).rejects.toThrow('no handle')
  await expect(call('challenges.answer', { ...order, model: 'x' })).rejects.toThrow('It has those of')
  const proposed = async () =>
    (await call('rollover.preview', { suite })).candidates.find(({ task }) => task === 'lamp-oil')
  const exports = async () =>
    (await call('holdouts.exposures', { suite })).filter(({ kind }) => kind === 'export')
  expect([await proposed(), await exports()]).toEqual([undefined, []])
  expect(await call('challenges.answer', order)).toMatchObject({ task: 'lamp-oil', traces: 4, sealed: true })
  expect(await exports()).toMatchObject([{ task: 'lamp-oil', recipient: 'Harbour board' }])
  expect((await proposed()).causes).toEqual(['Its source has circulated'])
  expect(readFileSync(at('a.age'), 'latin1')).not.toContain('lighthouse')

  const held = { path: at('a.age'), key: at('buyer.key'), brief: at('first'), signer: first.fingerprint }
  const verified = await buyer('briefs.verify', { ...held, seal: at('first.seal.json'), out: at('read') })
  expect(verified).toMatchObject({ problems: [], signerConfirmed: true })
  expect(verified.statement).toMatch(/the one that you hold.*4 of the brief's 4 traces/s)
  // The override came after the brief, so the answer doesn't have it.
  expect(verified.disclosed.traces.find(({ digest }) => digest === disputed.digest)).toMatchObject({
    score: 0,
    output: 'forty, 7, noon, two, nine',
    ledger: [{ earned: 0, decidedBy: 'rule' }],
  })
  expect(readFileSync(at('read/task-version-1/task.yaml'), 'utf8')).toContain('northern lighthouse')
  await expect(buyer('briefs.verify', { ...held, out: at('read') })).rejects.toThrow('holds other files')
  await expect(buyer('briefs.verify', { path: held.path })).rejects.toMatchObject(
    withRemedy('give-key-and-brief'),
  )

  const problems = async (changes) => (await buyer('briefs.verify', { ...held, ...changes })).problems.join()
  writeFileSync(at('notepad.key'), Buffer.from(`\uFEFF# mine\r\n${secret}\r\n`, 'utf16le'))
  expect(await problems({ key: at('notepad.key') })).toBe('')
  const other = await buyer('challenges.makeKey', { out: at('other.key') })
  expect(await problems({ key: at('other.key') })).toContain('not encrypted to your key')
  await issue('second')
  expect(await problems({ brief: at('second') })).toContain('another brief')
  writeFileSync(at('cut.age'), readFileSync(at('a.age')).subarray(0, -9))
  expect(await problems({ path: at('cut.age') })).toContain('altered or damaged')

  const decrypter = new Decrypter()
  decrypter.addIdentity(secret)
  const clear = await decrypter.decrypt(readFileSync(at('a.age')), 'text')
  expect(clear).not.toMatch(/trawler|spring tide/)
  /** What a dishonest signer would do. */
  const edited = async (edit, { to = recipient, key = held.key, sign = true } = {}) => {
    const file = JSON.parse(clear)
    edit(
      file.answer,
      file.answer.traces.find(({ digest }) => digest === disputed.digest),
    )
    if (sign)
      file.signature = signMessage(
        readOwner(db).seed,
        'holdfast-challenge',
        Buffer.from(canonicalJson(file.answer)),
      )
    const encrypter = new Encrypter()
    encrypter.addRecipient(to)
    writeFileSync(at('edited.age'), await encrypter.encrypt(JSON.stringify(file)))
    const found = await problems({ path: at('edited.age'), key, out: at('never') })
    expect(existsSync(at('never'))).toBe(false)
    return found
  }
  const reword = (_, { parts: [part] }) =>
    Object.assign(part, { content: part.content.replace('forty, 7', 'no idea') })
  expect(await edited(reword, { sign: false })).toContain('Its signature')
  expect(await edited(reword)).toContain('has a part that was changed')
  expect(
    await edited((answer, trace) =>
      Object.assign(reword(answer, trace), { digest: sha384(trace.parts[0].content) }),
    ),
  ).toContain('not the one that the brief')
  expect(await edited((_, { parts }) => delete parts.at(-1).content)).toContain('lacks a part')
  expect(
    await edited(({ versions }) => Object.assign(versions[0].task.packet, { prompt: 'Easy' })),
  ).toContain('not the task that was sealed')
  expect(await edited((answer) => Object.assign(answer, { handle: 'open-sample' }))).toContain(
    "not one of the brief's",
  )
  expect(await edited(() => {}, { to: other.recipient, key: at('other.key') })).toContain('was passed on')

  // A brief whose evidence misstates a trace is caught by that trace's own record.
  editAndSign(db, at('first'), 'evidence.json', (text) => {
    const twin = first.evidence.traces.find((each) => each.task === disputed.task && each.passed)
    return text.replace(new RegExp(`${disputed.digest}|${twin.digest}`, 'g'), (each) =>
      each === twin.digest ? disputed.digest : twin.digest,
    )
  })
  expect(
    await edited((answer) => Object.assign(answer, { brief: sha256(readFileSync(at('first/brief.md'))) })),
  ).toContain('gives "model" as local/small, but the brief has local/large')
  expect((await call('vault.check', {})).problems).toEqual([])
})

test("an imported trace's note needs consent, another holdout's canary stops an answer, and no seal is said so", async () => {
  const { call, importFiles } = await openTestVault()
  const folder = scratch()
  const patch = '--- a/x\n+++ b/x\n@@ -1 +1 @@\n-1\n+2\n'
  await importFiles({
    'r.json': [{ task: 'beta', model: 'a', score: 60, prompt: 'Another question altogether, about weirs.' }],
  })
  await call('holdouts.reveal', { suite })
  const { canary } = (await call('tasks.get', { suite, task: 'beta' })).packet
  await importFiles({
    'r.json': [
      { task: 'alpha', model: 'a', score: 40, patch, reviewerNote: 'Sloppy vendor.' },
      { task: 'alpha', model: 'b', score: 50, output: `I saw ${canary}` },
    ],
  })
  await call('briefs.issue', { suite, out: `${folder}/brief` })
  const { traces } = JSON.parse(readFileSync(`${folder}/brief/evidence.json`, 'utf8'))
  const { recipient } = await call('challenges.makeKey', { out: `${folder}/key` })
  const answer = (score, more = {}) =>
    call('challenges.answer', {
      ...{ suite, number: 1, to: 'Buyer', recipient, out: `${folder}/a.age`, ...more },
      name: traces.find((each) => each.score === score).digest,
    })
  await expect(answer(50)).rejects.toThrow('canary of the holdout beta')
  await expect(answer(40)).rejects.toMatchObject(withRemedy('send-imported-notes'))
  expect(await answer(40, { withImportedNotes: true })).toMatchObject({ traces: 1, sealed: false })
  const verified = await call('briefs.verify', {
    path: `${folder}/a.age`,
    key: `${folder}/key`,
    brief: `${folder}/brief`,
  })
  expect(verified.statement).toMatch(/is in no seal.*1 of the brief's 2 traces/s)
  expect(verified.disclosed.traces).toMatchObject([{ patch, score: 40 }])

  const { traceId } = await call('briefs.lookUp', {
    suite,
    number: 1,
    name: verified.disclosed.traces[0].digest,
  })
  await call('imports.withdraw', { suite, import: 2, reason: 'The wrong file' })
  expect(await answer(40, { withImportedNotes: true, out: `${folder}/withdrawn.age` })).toMatchObject({
    traces: 1,
  })
  await call('traces.erase', { traceIds: [traceId], reason: 'Asked to' })
  await expect(answer(40, { out: `${folder}/b.age` })).rejects.toThrow('no longer holds')
})

test('a correction names the brief that it supersedes, and its changes follow from the two', async () => {
  const { call, db, at, issue, first, disputed } = await briefedMonth()
  expect(first.evidence.format).toBe(4)
  const { traceId } = await call('briefs.lookUp', { suite, number: 1, name: disputed.digest })
  await call('traces.override', { traceId, check: 'contains-1', met: true, reason: 'A numeral is fine.' })
  await expect(issue('no', { corrects: { number: 1, reason: 'We got lamp oil wrong.' } })).rejects.toThrow(
    'Reason for the correction',
  )
  await expect(issue('no', { corrects: { number: 1, reason: ' ' } })).rejects.toThrow('must say why')
  const corrects = { number: 1, reason: 'A check refused a <numeral>.' }
  await expect(issue('no', { corrects, anonymous: true })).rejects.toThrow("can't be anonymous")

  const second = await issue('second', { corrects })
  expect(second).toMatchObject({ number: 2, supersedes: 1, client: 'Harbour board', evidence: { format: 4 } })
  for (const text of [
    '**This is a correction.**',
    sha256(first.markdown),
    'A check refused a \\<numeral>.',
    'The result of 1 trace changed.',
    '| local/small | Score | 75.0 | 87.5 |',
    '| local/small | Pass rate | 75.0% | 87.5% |',
    `| ${disputed.task} | \`${disputed.digest.slice(0, 12)}\` | local/small | Not passed, 0.0 | Passed, 100.0 |`,
  ])
    expect(second.markdown).toContain(text)
  expect(second.markdown).not.toMatch(/also differ|Since the last brief|lamp/)
  expect(await call('briefs.list', { suite })).toMatchObject([
    { supersedes: 1, supersededBy: null },
    { supersededBy: 2 },
  ])
  await expect(issue('no', { corrects })).rejects.toThrow('Brief 2 has already superseded')

  const verify = (more = {}) => call('briefs.verify', { path: at('second'), brief: at('first'), ...more })
  expect((await verify()).statement).toContain('its list of changes follows from the two')
  expect((await verify({ brief: at('second') })).problems.join()).toContain('neither corrects')
  const { checkEarlier } = await import('#core/reports/briefs/history/faults.ts')
  const silent = { ...second.evidence, correction: { ...second.evidence.correction, changes: [] } }
  expect(checkEarlier(silent, first.evidence, sha256(first.markdown))).toHaveProperty('fault')
  editAndSign(db, at('second'), 'evidence.json', (text) => text.replace('"score": 75,', '"score": 85,'))
  expect((await verify()).problems.join()).toContain('not the difference between the two briefs')
})
