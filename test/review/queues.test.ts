import { expect, test } from 'vitest'
import { appendLedger } from '#core/benchmark/scoring/append-ledger.ts'
import { ledgerOf } from '#core/benchmark/scoring/decide.ts'
import { addGrade } from '#core/review/grades/add-grade.ts'
import { addNote } from '#core/review/notes/notes.ts'
import { assign, requireItem } from '#core/review/queues/items.ts'
import { createQueue, requireQueue } from '#core/review/queues/queues.ts'
import { commandLine } from '#test/command.ts'
import { reviewVault, SAYS, TONE } from '#test/review.ts'
import { openTestVault } from '#test/vault.ts'

async function queueOf({ call, db }, options = {}) {
  const summary = await call('queues.create', { suite: 'suite', ...options })
  const { items } = await call('queues.open', { queue: summary.id })
  return { ...summary, items: items.map((item) => ({ ...item, ...requireItem(db, item.id) })) }
}

async function table(rows) {
  const vault = await openTestVault()
  await vault.importFiles({ 'rows.json': rows }, { split: 'public' })
  return vault
}

test('until a reviewer submits, nothing that a queue sends names the model, the score or another opinion', async () => {
  const judged = { id: 'wise', type: 'judge', rubric: 'It is wise.', weight: 2 }
  const vault = await reviewVault({ checks: [SAYS, TONE, judged], pins: { model: 'acme/heron-7b' } })
  const { call, db } = vault
  const { id: queue, items } = await queueOf(vault, { filter: { model: 'acme/heron-7b' } })
  const [{ id: item, traceRef, traceId }] = items
  db.write((tx) => {
    const ledger = ledgerOf(tx, traceRef)
    const opinion = { earned: 50, decider: 'lab/arbiter', evidence: 'JUDGE-SAID' }
    appendLedger(
      tx,
      traceRef,
      { ...ledger, rows: ledger.rows.with(2, { ...ledger.rows[2], ...opinion }) },
      'judge',
    )
    const peer = { reviewer: 'PEER', identityRef: null }
    addGrade(tx, traceRef, { ...peer, outcome: 'rejected', note: 'PEER-SAID of heron-7b' })
    addNote(tx, traceRef, { ...peer, text: 'PEER-NOTED' })
  })
  const sent = await Promise.all([
    call('queues.list', {}),
    call('queues.open', { queue }),
    ...['trace', 'steps', 'patch', 'playback'].map((part) => call(`queues.${part}`, { item })),
  ])
  const secrets = /heron|acme|0\.4217|rows\.json|JUDGE-SAID|arbiter|PEER|rejected|earned|"says"/gi
  expect(JSON.stringify(sent).match(secrets)).toBeNull()
  expect(sent[2]).toMatchObject({
    traceId: item,
    scoreRange: null,
    output: 'I am [model], and I would escalate.',
  })
  expect(sent[2].criteria.map(({ check }) => check)).toEqual(['tone', 'wise'])
  await expect(call('queues.trace', { item, unblind: true })).rejects.toThrow('Submit first')

  const marks = [{ check: 'wise', met: false }]
  expect(await call('queues.grade', { item, outcome: 'accepted', marks })).toMatchObject({
    blind: true,
    sampled: true,
  })
  const whole = await call('queues.trace', { item, unblind: true })
  expect(whole).toMatchObject({ traceId, ledger: [{}, {}, { earned: 50, decidedBy: 'judge' }] })
  expect(new Set(JSON.stringify(whole).match(secrets)).size).toBeGreaterThanOrEqual(10)
  expect((await call('queues.grade', { item, outcome: 'partial' })).blind).toBe(false)

  await call('traces.get', { traceId: items[1].traceId })
  expect((await call('queues.grade', { item: items[1].id, outcome: 'partial' })).blind).toBe(false)

  const dispute = db.write((tx) =>
    createQueue(tx, { suite: 'suite', name: 'D', kind: 'adjudicate', traceRefs: [traceRef] }),
  )
  const { resumeAt } = await call('queues.open', { queue: dispute.id })
  expect(JSON.stringify(await call('queues.trace', { item: resumeAt }))).toMatch(/PEER-SAID of \[model\]/)
  await call('queues.grade', { item: resumeAt, outcome: 'accepted-with-review' })
  await call('queues.grade', { item, outcome: 'rejected' })
  expect((await call('traces.get', { traceId })).outcome).toBe('accepted-with-review')
})

test("a grade is not blind after an adjudicator's view of the others, or an open view of a masked holdout", async () => {
  const vault = await reviewVault({ split: 'holdout' })
  const { call, db } = vault
  const { items } = await queueOf(vault)
  const look = async ({ traceRef }, settings) => {
    const { id: queue } = db.write((tx) =>
      createQueue(tx, { suite: 'suite', name: 'Other', traceRefs: [traceRef], ...settings }),
    )
    await call('queues.trace', { item: (await call('queues.open', { queue })).resumeAt })
  }
  db.write((tx) =>
    addGrade(tx, items[0].traceRef, { reviewer: 'Peer', identityRef: null, outcome: 'partial' }),
  )
  await look(items[0], { kind: 'adjudicate' })
  await look(items[1], { blind: false })
  await look(items[2], { blind: true })
  const grades = await Promise.all(
    items.map(({ id }) => call('queues.grade', { item: id, outcome: 'partial' })),
  )
  expect(grades.map(({ blind }) => blind)).toEqual([false, false, true, true])
})

test('the command line lists, skips, flags, shows, chooses, takes back and removes', async () => {
  const { call, folder } = await reviewVault()
  const cli = commandLine(folder)
  const { id: queue } = await call('queues.create', { suite: 'suite', kind: 'compare' })
  const [{ id: item, other }] = await cli.json('queue', 'items', queue)
  const first = async () => (await call('queues.open', { queue })).items[0]
  await cli.json('queue', 'skip', item)
  await cli.json('queue', 'flag', item)
  expect(await cli.json('queue', 'list')).toMatchObject([{ mine: { total: 2, skipped: 1, flagged: 1 } }])
  for (const choice of ['a', 'b']) await cli.json('queue', 'prefer', item, choice)
  const shown = await cli.json('queue', 'show', other, '--unblind')
  expect([shown.model, shown.other.model].sort()).toEqual(['acme/heron-7b', 'acme/otter-2'])
  for (const verdict of ['a', null]) {
    await cli.json('queue', 'undo', item)
    expect(await first()).toMatchObject({ verdict })
  }
  const { id: note } = await call('notes.save', { traceId: item, text: 'Hasty.' })
  await cli.json('note', 'remove', item, note)
  expect((await call('queues.trace', { item })).notes).toEqual([])
  await cli.json('queue', 'remove', queue)
  expect(await call('queues.list', {})).toEqual([])
})

test('a holdout stays masked in a queue until it is revealed, and is then an exposure', async () => {
  const vault = await reviewVault({ split: 'holdout' })
  const { call, db } = vault
  const [{ id: item }] = (await queueOf(vault)).items
  expect(JSON.stringify(await call('queues.trace', { item }))).not.toMatch(
    /alarm|calm|I would|failing service/,
  )
  for (const part of ['steps', 'patch', 'playback'])
    await expect(call(`queues.${part}`, { item })).rejects.toMatchObject({ code: 'masked' })
  await call('holdouts.reveal', { suite: 'suite' })
  expect((await call('queues.trace', { item })).packet.prompt).toContain('alarm')
  expect(db.value('SELECT count(*) FROM exposures')).toBe(1)
})

test('each queue has an order of its own, and only an unbiased draw counts as a random sample', async () => {
  const vault = await table(
    Array.from({ length: 30 }, (_, task) => ({ task, model: 'one', passed: task % 2 === 0 })),
  )
  const tasks = ({ items }) => items.map(({ task }) => task)
  const [first, second] = [await queueOf(vault), await queueOf(vault)]
  expect(tasks(first)).not.toEqual(tasks(second))
  expect(tasks(first).sort()).toEqual(tasks(second).sort())
  const failures = await queueOf(vault, { filter: { result: 'not-passed' }, limit: 5 })
  expect(tasks(failures).map((task) => task % 2)).toEqual([1, 1, 1, 1, 1])
  expect([first.sampled, failures.sampled]).toEqual([true, false])
  await expect(queueOf(vault, { filter: { model: 'none' } })).rejects.toThrow('No trace matches')
  await expect(queueOf(vault, { kind: 'compare' })).rejects.toThrow('nothing to compare')
})

test('by impact, what could change the ranking comes first, then where judge and tests disagree', async () => {
  const scores = { top: [100, 100, 100, 100], near: [100, 100, 100, 40], far: [0, 0, 0, 0] }
  const vault = await table(
    Object.entries(scores).flatMap(([model, own]) =>
      own.map((score, task) => ({ traceId: `${model}${task}`, task, model, score })),
    ),
  )
  const row = { component: null, evidence: '' }
  const rows = [
    { ...row, check: 'tests', weight: 99, earned: 0, decidedBy: 'rule' },
    { ...row, check: 'judge', weight: 1, earned: 1, decidedBy: 'judge' },
  ]
  vault.db.write((tx) =>
    appendLedger(tx, tx.value("SELECT ref FROM traces WHERE trace_id = 'far2'"), { rows }, 'judge'),
  )
  const { items, sampled } = await queueOf(vault, { order: 'impact', limit: 6 })
  const order = items.map(({ traceId }) => traceId)
  expect([...order.slice(0, 5).sort(), order[5]]).toEqual(['near3', 'top0', 'top1', 'top2', 'top3', 'far2'])
  expect(sampled).toBe(false)
})

test('a queue reopens where it stopped, leaves skipped traces for last, and shares them among reviewers', async () => {
  const vault = await reviewVault()
  const { call, db } = vault
  const { id: queue, items, msLeft } = await queueOf(vault, { perTrace: 2 })
  const [a, b, c, d] = items.map(({ id }) => id)
  const resumeAt = async () => (await call('queues.open', { queue })).resumeAt
  expect([msLeft, await resumeAt()]).toEqual([null, a])
  await call('queues.mark', { item: a, skipped: true })
  await call('queues.mark', { item: c, here: true, flagged: true })
  expect(await resumeAt()).toBe(c)
  await call('queues.grade', { item: c, outcome: 'partial', spentMs: 4000 })
  await call('queues.grade', { item: d, outcome: 'partial', spentMs: 3_600_000 })
  expect(await resumeAt()).toBe(b)
  expect(await call('queues.list', {})).toMatchObject([
    { mine: { total: 4, done: 2, skipped: 1, flagged: 1 }, team: { total: 8, done: 2 }, msLeft: 8000 },
  ])

  const give = (name, most?) =>
    db.write((tx) => {
      tx.run('INSERT OR IGNORE INTO identities (name, public_key) VALUES (?, ?)', name, name)
      const identity = tx.value('SELECT ref FROM identities WHERE name = ?', name)
      return assign(tx, requireQueue(tx, queue), identity, most).map(({ traceRef }) =>
        items.findIndex((item) => item.traceRef === traceRef),
      )
    })
  expect([give('first', 3), give('first', 3), give('second'), give('third')]).toEqual([
    [0, 1, 2],
    [0, 1, 2],
    [0, 1, 3],
    [],
  ])
  expect(await resumeAt()).toBeNull()
  await call('queues.remove', { queue })
  expect(await call('traces.count', { suite: 'suite', filter: { graded: true } })).toBe(2)
})

test('sides are shuffled, and only standing blind choices are counted beside a pair', async () => {
  const vault = await table(
    Array.from({ length: 40 }, (_, task) =>
      ['best', 'rest'].map((model) => ({ task, model, passed: model === 'best' })),
    ).flat(),
  )
  const { call, db } = vault
  const { items } = await queueOf(vault, { kind: 'compare' })
  const sideOfBest = ({ traceRef }) =>
    db.value('SELECT model FROM traces WHERE ref = ?', traceRef) === 'best' ? 'a' : 'b'
  expect(new Set(items.map(sideOfBest)).size).toBe(2)
  for (const item of items.slice(0, 10))
    await call('queues.prefer', { item: item.id, choice: sideOfBest(item) })
  await call('queues.prefer', { item: items[0].id, choice: 'equal' })
  await call('queues.prefer', { item: items[1].id, choice: sideOfBest(items[1]) === 'a' ? 'b' : 'a' })
  await call('queues.undo', { item: items[2].id })
  await call('traces.get', { traceId: items[10].traceId })
  await call('queues.prefer', { item: items[10].id, choice: 'a' })
  const { pairs } = await call('suites.leaderboard', { suite: 'suite' })
  expect(pairs).toMatchObject([{ a: 'best', b: 'rest', preferences: { a: 7, b: 1, equal: 1 } }])
  expect((await call('briefs.preview', { suite: 'suite' })).markdown).toContain('7 for, 1 against, 1 equal')
  expect((await call('queues.create', { suite: 'suite', kind: 'compare' })).mine.done).toBe(10)
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('the failures on tasks that another model passed are listed and counted, and are no random sample', async () => {
  const results = { both: [true, true], won: [true, false], lost: [false, true], neither: [false, false] }
  const vault = await table(
    Object.entries(results).flatMap(([task, passes]) =>
      passes.map((passed, at) => ({ task, model: 'ab'[at], passed })),
    ),
  )
  const filter = { model: 'b', result: 'not-passed', passedBy: 'a' }
  expect((await vault.call('traces.list', { suite: 'suite', filter })).items).toMatchObject([
    { task: 'won', model: 'b' },
  ])
  expect(await vault.call('traces.count', { suite: 'suite', filter })).toBe(1)
  expect(await queueOf(vault, { filter: { passedBy: 'a' } })).toMatchObject({
    sampled: false,
    items: { length: 4 },
  })
})

test('a queue can leave out the traces that hold only a result', async () => {
  const { call, importFiles } = await openTestVault()
  const rows = ['a', 'b', 'c'].map((model) => ({
    task: 't',
    model,
    score: 50,
    output: model === 'c' ? undefined : 'Yes',
  }))
  await importFiles({ 'r.json': rows })
  const size = async (more) => (await call('queues.create', { suite: 'suite', ...more })).items
  const withEvidence = true
  expect([await size(), await size({ withEvidence }), await size({ withEvidence, kind: 'compare' })]).toEqual(
    [3, 2, 1],
  )
  await expect(size({ withEvidence, filter: { model: 'c' } })).rejects.toThrow('nothing to read')
})
