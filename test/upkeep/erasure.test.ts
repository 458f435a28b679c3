import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scrubFile } from '#core/benchmark/erasure/scrub.ts'
import { FIX, repositoryTask, SUBMIT, saying } from '#test/coding.ts'
import { PATCH, report, trajectory } from '#test/fixtures.ts'
import { decryptedPages, demoKey } from '#test/pages.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { GIVE_UP } from '#test/suites.ts'
import { PIXEL, returned, team } from '#test/team.ts'
import { openTestVault } from '#test/vault.ts'

const suite = { suite: 'suite' }
const erase = (call, ...traceIds) => call('traces.erase', { traceIds, reason: 'Personal data' })
const problems = async (call) => (await call('vault.check', {})).problems
const png = (tail) => Buffer.concat([Buffer.from(PIXEL, 'base64'), Buffer.from(tail)]).toString('base64')
const picture = (tail) => ({ type: 'image_url', image_url: { url: `data:image/png;base64,${png(tail)}` } })

// The last is one trigram, in a script that nothing else in the vault shares a byte with.
const SECRETS = [
  'answer',
  'step',
  'patch',
  'image',
  'column',
  'imported note',
  'grade',
  'old grade',
  'excerpt',
  'note',
  'attachment',
  'draft',
  'old draft',
]
  .map((place) => `secret-${place}`)
  .concat('𐌰𐌱𐌲')

test('nothing of an erased trace is left in any page, and all else is as it was', async () => {
  const { importFiles, call, db, folder, traces } = await openTestVault()
  const row = { task: 'a', prompt: 'Question', model: 'm', costUsd: 0.5, provider: 'acme' }
  const files = {
    'r.json': [
      {
        ...{
          ...row,
          traceId: 'gone',
          score: 20,
          output: 'secret-answer 𐌰𐌱𐌲',
          patch: `${PATCH}+secret-patch\n`,
        },
        ...{ remark: 'secret-column', reviewerNote: 'secret-imported note' },
        messages: [
          {
            role: 'assistant',
            content: [
              { type: 'text', text: 'secret-step' },
              picture('secret-image'),
              picture('shared'),
              picture('attached'),
            ],
          },
        ],
      },
      {
        ...row,
        traceId: 'kept',
        score: 80,
        output: 'Plain',
        messages: [{ role: 'assistant', content: [picture('shared')] }],
      },
    ],
  }
  await importFiles(files)
  await traces()
  const traceId = 'gone'
  const attach = (tail) => call('notes.attach', { name: 'shot.png', base64: png(tail) })
  await call('grades.save', { traceId, outcome: 'partial', note: 'secret-old grade' })
  await call('grades.save', { traceId, outcome: 'rejected', note: 'secret-grade', excerpt: 'secret-excerpt' })
  const anchor = { kind: 'span', step: null, part: 'text', start: 0, end: 13, quote: 'secret-answer' }
  await call('notes.save', {
    traceId,
    anchor,
    text: 'secret-note',
    images: [await attach('secret-attachment')],
  })
  await call('notes.save', { traceId: 'kept', text: 'Stays', images: [await attach('attached')] })
  for (const note of ['secret-old draft', 'secret-draft'])
    await call('grades.draft', { traceId, draft: { outcome: null, note, forBuyer: false } })
  const queue = await call('queues.create', suite)
  const out = join(scratch(), 'brief')
  await call('briefs.issue', { ...suite, out })
  const found = async (text) => (await call('search.run', { text })).items.map((hit) => hit.traceId)
  expect(await found('secret-')).toEqual(['gone'])
  const standing = async () => [
    await call('suites.leaderboard', suite),
    await call('traces.get', { traceId: 'kept' }),
  ]
  const before = await standing()
  // An old draft is zeroed as it is replaced, so only the log has it.
  const left = () => ((pages) => SECRETS.filter((secret) => pages.includes(secret)))(decryptedPages(folder))
  expect(left()).toEqual(SECRETS)

  expect(await erase(call, traceId)).toMatchObject({
    erased: 1,
    rebuilt: true,
    sourceFiles: [expect.stringMatching(/r\.json$/)],
  })
  expect(left()).toEqual([])
  expect(decryptedPages(folder).includes('𐌱𐌲')).toBe(false)
  expect(await standing()).toEqual(before)
  expect([await found('secret-'), await found('Plain')]).toEqual([[], ['kept']])
  expect(await call('vault.check', { briefs: [out] })).toMatchObject({ problems: [], erased: 1, briefs: 1 })
  expect(await call('traces.get', { traceId })).toMatchObject({
    ...{ score: 20, costUsd: 0.5, provider: 'acme', outcome: 'rejected' },
    ...{ output: null, stepCount: 0, hasPatch: false, images: 0, draft: null },
  })
  expect(await call('traces.erasure', { traceId })).toMatchObject({ reason: 'Personal data' })
  expect((await call('queues.open', { queue: queue.id })).items).toHaveLength(1)
  expect((await call('queues.open', { queue: (await call('queues.create', suite)).id })).items).toHaveLength(
    1,
  )
  expect(await importFiles(files)).toMatchObject({ imported: 0, duplicates: 2, rejected: [] })
  await call('briefs.issue', { ...suite, out })
  expect((await call('briefs.verify', { path: out })).problems).toEqual([])
  expect(left()).toEqual([])

  db.write((tx) => tx.run("UPDATE grades SET outcome = 'accepted' WHERE ref = 2"))
  db.write((tx) =>
    tx.run('UPDATE parts SET content = (SELECT content FROM parts WHERE ref = 2) WHERE ref = 1'),
  )
  expect((await problems(call)).map(({ message }) => message)).toEqual([
    expect.stringMatching(/attempt of trace gone.*its content was changed/),
    expect.stringMatching(/Row 2 of grades.*was altered/),
  ])
})

test('a vault too large to rebuild still has what was deleted zeroed, in its log too', async () => {
  const { db, folder } = await openTestVault()
  db.write((tx) => tx.run("INSERT INTO provider_keys VALUES ('p', ?)", 'secret '.repeat(9000)))
  db.write((tx) => tx.run('DELETE FROM provider_keys'))
  expect(decryptedPages(folder).includes('secret')).toBe(true)
  expect(scrubFile({ db, folder, key: demoKey(folder) }, 0).rebuilt).toBe(false)
  expect(decryptedPages(folder).includes('secret')).toBe(false)
})

test('a withdrawn copy is erased with the trace, and exports and a challenge show that it is gone', async () => {
  const { importFiles, call, folder } = await openTestVault()
  const files = { 'r.csv': 'traceId,task,model,score,output,split\nt,a,m,50,secret-answer,public' }
  await importFiles(files)
  await call('imports.withdraw', { ...suite, import: 1, reason: 'A mistake' })
  await importFiles(files)
  const out = scratch()
  await call('briefs.issue', { ...suite, out: join(out, 'brief') })
  expect((await erase(call, 't')).erased).toBe(2)
  expect([decryptedPages(folder).includes('secret'), await problems(call)]).toEqual([false, []])
  for (const format of ['csv', 'jsonl', 'atif']) {
    const to = scratch()
    await call('exports.traces', { ...suite, format, out: join(to, `traces.${format}`) })
    expect.soft(filesHolding(to, ['contentErasedAt']), format).toHaveLength(1)
  }
  const { recipient } = await call('challenges.makeKey', { out: join(out, 'key') })
  await expect(
    call('challenges.answer', { ...suite, number: 1, name: 'a', to: 'Buyer', recipient, out }),
  ).rejects.toThrow(/no longer holds/)
})

test('a later file of the same run brings nothing back', async () => {
  const { importFiles, call, traces } = await openTestVault()
  await importFiles({ 'run/x-1.traj.json': trajectory('x-1'), 'run/logs/x-1/report.json': report(false) })
  const [{ traceId }] = await traces()
  await erase(call, traceId)
  const prediction = { instance_id: 'x-1', model_name_or_path: 'lab/coder', model_patch: PATCH }
  expect(await importFiles({ 'run/preds.json': { 'x-1': prediction } })).toMatchObject({
    imported: 0,
    rejected: [],
  })
  expect([await call('traces.patch', { traceId }), await problems(call)]).toEqual([null, []])
})

test('an erased attempt is not replayed, rescored or judged, and the site is still published', async () => {
  const files = { ...repositoryTask(), ...numberedTasks(1, { split: 'public', checks: GIVE_UP.checks }) }
  const respond = (call) => (call.body.tools ? saying([FIX, SUBMIT])(call) : { text: 'escalate' })
  const { call, run, traces, server } = await runnableVault(files, { respond })
  await run()
  const before = await traces()
  expect(before.map(({ score }) => score).sort()).toEqual([100, null])
  await erase(call, ...before.map(({ traceId }) => traceId))
  expect((await call('runs.replay', suite)).map(({ identical }) => identical)).toEqual([null, null])
  expect(await call('suites.score', suite)).toMatchObject({ scored: 0, skipped: 2, graded: 0 })
  const asked = server.calls.length
  await expect(run({ models: [], judge: 'local/large' })).rejects.toMatchObject({ code: 'bad-input' })
  expect(server.calls).toHaveLength(asked)
  await call('suites.publish', { ...suite, out: join(scratch(), 'site') })
  expect(await traces()).toEqual(before.map((trace) => ({ ...trace, hasPatch: false })))
  expect(await problems(call)).toEqual([])
})

test('it names who was sent the trace, and a note that comes back later arrives erased', async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer')
  const [{ call }, [reviewer]] = [custodian, reviewers]
  const traceId = 'wrong-zebra-9'
  const { items } = await deliver(await pack(await queue({ filter: { text: traceId } }), reviewer), reviewer)
  await reviewer.call('queues.grade', { item: items[0].id, outcome: 'rejected', note: 'It says refund.' })
  expect((await erase(call, traceId)).sentTo).toEqual(['Reviewer'])
  await call('packs.receive', { file: await returned(reviewer) })
  const notes = async () => (await call('traces.get', { traceId })).grades.map(({ note }) => note)
  expect([await notes(), await problems(call)]).toEqual([['[erased]'], []])
  await expect(erase(call, traceId, 'unknown')).rejects.toMatchObject({ code: 'not-found' })
  await erase(call, traceId)
  expect([await notes(), await problems(call)]).toEqual([['[erased]'], []])
})
