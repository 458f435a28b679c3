import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { preparePart } from '#core/benchmark/traces/part.ts'
import { appendParts } from '#core/benchmark/traces/store.ts'
import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import { scratch } from '#test/scratch.ts'
import { PIXEL, plaintext, returned, team } from '#test/team.ts'

const suite = { suite: 'suite' }

/** All that a merge can change, less the times at which it did. */
async function stateOf({ call }) {
  await call('holdouts.reveal', suite)
  const { items } = await call('traces.list', suite)
  const traces = await Promise.all(items.map(({ traceId }) => call('traces.get', { traceId })))
  return traces.map(({ score, outcome, ledger, grades, notes }) => ({
    score,
    outcome,
    ledger,
    grades,
    notes,
  }))
}

test('three vaults exchange packs, disagree and adjudicate, and the order of merging makes no difference', async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A', 'Reviewer B')
  const [a, b] = reviewers
  const both = await queue({ perTrace: 2 })
  const grade = (reviewer, item, outcome, met = true) =>
    reviewer.call('queues.grade', { item: item.id, outcome, marks: [{ check: 'tone', met }] })
  const isContested = (item) => item.task === 'late' && item.refunds

  const ofA = (await deliver(await pack(both, a), a)).items
  for (const item of ofA) await grade(a, item, 'partial')
  const early = await returned(a)
  for (const item of ofA) await grade(a, item, item.refunds ? 'accepted' : 'rejected')
  const image = await a.call('notes.attach', { name: 'proof.png', base64: PIXEL })
  const note = { anchor: { kind: 'step', step: 1 }, text: 'See this.', images: [image] }
  await a.call('notes.save', { traceId: ofA.find(isContested).id, ...note })
  const late = await returned(a)
  for (const item of (await deliver(await pack(both, b), b)).items) {
    if (isContested(item)) await grade(b, item, 'partial', false)
    else await grade(b, item, item.refunds ? 'accepted' : 'rejected')
  }
  const ofB = await returned(b)

  const twin = await custodian.copy()
  const merge = async ({ call }, files) => {
    const added = []
    for (const file of files) added.push((await call('packs.receive', { file })).grades)
    return added
  }
  expect(await merge(custodian, [early, ofB, late, early])).toEqual([6, 6, 6, 0])
  expect(await merge(twin, [late, early, ofB])).toEqual([12, 0, 6])
  expect(await stateOf(twin)).toEqual(await stateOf(custodian))

  const { call } = custodian
  const traceId = 'late-zebra-9'
  expect(await call('traces.get', { traceId })).toMatchObject({
    score: null,
    scoreRange: [75, 100],
    notes: [{ ...note, reviewer: 'Reviewer A', signed: true }],
    grades: Array(3).fill({ signed: true, blind: true, sampled: true }),
  })
  expect((await call('traces.get', { traceId: 'broken-zebra-9' })).score).toBe(100)
  expect(await call('team.roster', {})).toMatchObject(Array(2).fill({ holds: 6, returned: 6 }))
  const before = await call('agreement.measure', suite)
  // They agree on 5 of 6, and would on (3 × 2 + 3 × 3) / 36 by chance.
  expect(before.agreement.pairs).toMatchObject([{ a: a.name, b: b.name, items: 6, kappa: 15 / 21 }])
  expect(before.disputes).toMatchObject([{ traceId, checks: 1, final: null }])

  const { id } = await call('agreement.queue', suite)
  const [item] = (await call('queues.open', { queue: id })).items
  await grade(custodian, item, 'accepted-with-review')
  const after = await call('agreement.measure', suite)
  expect(after.disputes).toMatchObject([
    { checks: 0, final: { outcome: 'accepted-with-review', decidedBy: 'Test lab' } },
  ])
  expect(after.agreement).toEqual({ ...before.agreement, disputes: { open: 0, decided: 1 } })
  expect(await call('traces.get', { traceId })).toMatchObject({ score: 100, outcome: 'accepted-with-review' })
  for (const vault of [custodian, a]) expect((await vault.call('vault.check', {})).problems).toEqual([])
})

function addRecording({ db }, traceId) {
  const shot = `data:image/png;base64,${PIXEL}`
  const part = preparePart({
    slot: 'grading',
    facts: {},
    playback: {
      changes: [{ step: 1, patch: '+# by zebra-9\n' }],
      attempts: [{ step: 1, results: [], diff: '' }],
    },
    screenshots: [{ name: 'home', before: null, after: shot }],
    grading: {
      against: 'x',
      results: [{ name: 'hidden test', passed: true }],
      log: '',
      dropped: [],
      obstacle: null,
    },
  })
  const ref = db.value('SELECT ref FROM traces WHERE trace_id = ?', traceId)
  db.write((tx) => appendParts(tx, ref, [part], { format: 'run', file: null, where: null }))
}

test('a blind pack holds the assigned traces and their recordings, and of the hidden fields only salted digests', async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A')
  const [a] = reviewers
  addRecording(custodian, 'late-zebra-9')
  const made = await pack(await queue({ name: 'zebra-9 on late', filter: { task: 'late' } }), a)
  expect(made).toMatchObject({ traces: 2, blind: true, holdouts: 1 })
  const text = await plaintext(made.out, a)
  expect(text).toContain('I am [model], and')
  expect(text).not.toMatch(
    /zebra|okapi|acme|initech|kettle|model solution|hidden test|"contains"|"earned":\d/i,
  )

  const entries = text
    .trim()
    .split('\n')
    .slice(1, -1)
    .map((line) => JSON.parse(line))
  const digests = entries.flatMap((entry) => Object.values(entry.digests))
  expect(new Set(digests).size).toBe(12)
  const hidden = JSON.parse(
    custodian.db.value('SELECT hidden FROM sent_traces WHERE alias = ?', entries[0].alias),
  )
  expect(hidden.model.value).toMatch(/zebra|okapi/)
  expect(entries[0].digests.model).toBe(sha256(hidden.model.salt + canonicalJson(hidden.model.value)))
  expect(text).not.toContain(hidden.model.salt)
  const exposures = (await custodian.call('holdouts.exposures', suite)).filter(
    ({ kind }) => kind === 'export',
  )
  expect(exposures).toMatchObject([{ task: 'late', recipient: 'Reviewer A', count: 1 }])

  const { items, received } = await deliver(made, a)
  const { id: item } = items.find(({ refunds }) => refunds)
  const trace = await a.call('queues.trace', { item })
  expect(trace).toMatchObject({
    packet: { expectedEvidence: ['It names the order.'] },
    criteria: [{ check: 'tone' }],
    hasPhases: true,
  })
  expect((await a.call('queues.trace', { item: items.find(({ refunds }) => !refunds).id })).hasPhases).toBe(
    false,
  )
  for (const { blob } of [trace.screenshots[0].after, trace.imageList[0].image])
    expect(a.core.image(blob).bytes.toString('base64')).toBe(PIXEL)
  expect((await a.call('queues.playback', { item })).playback.changes).toEqual([
    { step: 1, patch: '+# by [model]\n' },
  ])
  await a.call('queues.grade', { item, outcome: 'accepted', marks: [{ check: 'tone', met: true }] })
  expect((await a.call('traces.list', { suite: received.suite })).items).toMatchObject(
    Array(2).fill({ model: null, score: null, passed: null }),
  )
})

test("an open pack shows models, scores and tests, but not others' grades, and its grades are not blind", async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A')
  const [a] = reviewers
  const traceId = 'late-zebra-9'
  addRecording(custodian, traceId)
  const marks = [{ check: 'tone', met: true, reason: 'My own view.' }]
  await custodian.call('grades.save', { traceId, outcome: 'partial', note: 'My own view.', marks })
  const made = await pack(await queue({ blind: false, perTrace: 2, filter: { text: traceId } }), a)
  expect(await plaintext(made.out, a)).not.toMatch(/My own view|model solution/)
  const [{ id: item }] = (await deliver(made, a)).items
  const trace = await a.call('queues.trace', { item })
  expect(trace).toMatchObject({ model: 'acme/zebra-9', scoreRange: [75, 100] })
  expect((await a.call('traces.playback', { traceId: trace.traceId })).grading.results).toHaveLength(1)
  await a.call('queues.grade', { item, outcome: 'rejected' })
  await custodian.call('packs.receive', { file: await returned(a) })
  expect((await custodian.call('traces.get', { traceId })).grades[1]).toMatchObject({
    reviewer: a.name,
    blind: false,
  })
})

test("a reviewer's vault refuses a decision that no pack would carry back, and names each queue apart", async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A')
  const [a] = reviewers
  const [{ id: item }] = (await deliver(await pack(await queue({ blind: false }), a), a)).items
  const { traceId } = await a.call('queues.trace', { item })
  for (const [method, params] of [
    ['traces.decide', { check: 'tone', met: true }],
    ['traces.override', { check: 'contains-1', met: true, reason: 'Implied.' }],
    ['agreement.decide', { outcome: 'partial' }],
  ])
    await expect(a.call(method, { traceId, ...params })).rejects.toThrow('came in a pack')

  const paths = [scratch({ 'r.csv': 'task,model,score\none,lynx,70' })]
  await custodian.call('imports.run', { suite: 'second', paths, split: 'public' })
  await deliver(await pack(await queue({ suite: 'second' }), a), a)
  expect((await a.call('queues.list', {})).map(({ name }) => name)).toEqual([
    'From Test lab (2)',
    'From Test lab',
  ])
})

test('a second pack adds only what the reviewer lacks, and no trace goes to more reviewers than its queue asks', async () => {
  const { reviewers, queue, pack, deliver } = await team('Reviewer A', 'Reviewer B')
  const [a, b] = reviewers
  const once = await queue()
  const first = await pack(once, a, { limit: 2 })
  expect((await deliver(first, a)).received).toMatchObject({ added: 2 })
  expect(await deliver(await pack(once, a), a)).toMatchObject({
    received: { traces: 6, added: 4 },
    items: { length: 4 },
  })
  expect(await deliver(first, a)).toMatchObject({ received: { added: 0 }, items: { length: 2 } })
  await expect(pack(once, b)).rejects.toThrow('already has its 1 reviewer')
})

test('a blind choice between two traces comes back for the right model', async () => {
  const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer A')
  const [a] = reviewers
  for (const item of (await deliver(await pack(await queue({ kind: 'compare' }), a), a)).items)
    await a.call('queues.prefer', { item: item.id, choice: item.refunds ? 'a' : 'b' })
  expect(await custodian.call('packs.receive', { file: await returned(a) })).toMatchObject({ preferences: 3 })
  const winners = custodian.db.all(
    "SELECT model, blind FROM current_preferences JOIN traces t ON t.ref = iif(choice = 'a', a_ref, b_ref)",
  )
  expect(winners).toEqual(Array(3).fill({ model: 'acme/zebra-9', blind: 1 }))
})

test('a cancelled pack leaves no file, exposure or assignment', async () => {
  const { custodian, reviewers, queue, pack } = await team('Reviewer A')
  const out = scratch()
  const making = pack(await queue(), reviewers[0], { out, job: 'pack' })
  await custodian.call('jobs.cancel', { job: 'pack' })
  await expect(making).rejects.toMatchObject({ code: 'cancelled' })
  const count = (rows) => custodian.db.value(`SELECT count(*) FROM ${rows}`)
  expect([readdirSync(out), count('assignments'), count("exposures WHERE kind = 'export'")]).toEqual([
    [],
    0,
    0,
  ])
})
