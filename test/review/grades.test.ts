import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { addGrade } from '#core/review/grades/add-grade.ts'
import { commandLine } from '#test/command.ts'
import { PIXEL, reviewTask, reviewVault, SAYS, TONE } from '#test/review.ts'
import { scratch, writeFiles } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

const traceId = 'outage-otter-2'

test('marks fill the ledger in any order of arrival: agreed, pending in a dispute, then as the final grade says', async () => {
  const { call, db } = await reviewVault()
  const entry = (reviewer, minute, met, final = false) => ({
    ...{ reviewer, identityRef: null, final, outcome: met ? 'accepted' : 'rejected' },
    createdAt: `2026-01-01T00:0${minute}:00.000Z`,
    marks: [{ check: 'tone', met }],
  })
  const after = async (id, entries) => {
    for (const each of entries)
      db.write((tx) => addGrade(tx, tx.value('SELECT ref FROM traces WHERE trace_id = ?', id), each))
    const { ledger, outcome } = await call('traces.get', { traceId: id })
    return [ledger[1].earned, ledger[1].decider, outcome]
  }
  const stages = [
    [
      [entry('one', 1, false), entry('one', 3, true), entry('two', 2, true)],
      [50, 'one, two', 'accepted'],
    ],
    [[entry('three', 4, false)], [null, undefined, 'rejected']],
    [
      [entry('lead', 5, true, true), entry('two', 6, false)],
      [50, 'lead', 'accepted'],
    ],
  ]
  for (const [entries, wanted] of stages) {
    expect(await after(traceId, entries)).toEqual(wanted)
    expect(await after('backlog-otter-2', entries.toReversed())).toEqual(wanted)
  }
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('an adjudication deals every dispute, and one stays open until its contested criterion is marked', async () => {
  const { call, db } = await reviewVault()
  for (const id of [traceId, 'backlog-otter-2']) {
    const ref = db.value('SELECT ref FROM traces WHERE trace_id = ?', id)
    for (const met of [true, false]) {
      const marks = [{ check: 'tone', met }]
      db.write((tx) =>
        addGrade(tx, ref, { reviewer: `says ${met}`, identityRef: null, outcome: 'partial', marks }),
      )
    }
  }
  const { id: queue, items } = await call('agreement.queue', { suite: 'suite' })
  expect(items).toBe(2)
  const afterGrading = async (marks) => {
    const { resumeAt: item } = await call('queues.open', { queue })
    await call('queues.grade', { item, outcome: 'partial', marks })
    return (await call('queues.open', { queue })).items.filter(({ verdict }) => !verdict).length
  }
  const marks = [{ check: 'tone', met: true }]
  expect([await afterGrading([]), await afterGrading(marks), await afterGrading(marks)]).toEqual([2, 1, 0])
})

test('traces that await a reviewer are missing results, in the leaderboard and the brief', async () => {
  const { call } = await reviewVault()
  const caveat = '2 results are missing for acme/heron-7b, which could put it anywhere from 0 to 100.'
  expect((await call('suites.leaderboard', { suite: 'suite' })).models[0]).toMatchObject({
    missing: 2,
    toRun: 0,
  })
  const out = scratch()
  await call('briefs.issue', { suite: 'suite', out })
  expect(readFileSync(`${out}/brief.md`, 'utf8')).toContain(caveat)
  expect((await call('briefs.verify', { path: out })).ok).toBe(true)
})

test('undo restores the grade before, whatever the clock does, and returns the fields as a draft', async () => {
  let now = Date.now()
  const { call } = await reviewVault({}, { clock: () => new Date(now--) })
  const { id: queue } = await call('queues.create', { suite: 'suite', filter: { text: traceId } })
  const { resumeAt: item } = await call('queues.open', { queue })
  const state = async () => {
    const { outcome, score, draft } = await call('traces.get', { traceId })
    return [outcome, score, draft?.note]
  }
  await call('queues.grade', { item, outcome: 'partial', note: 'One', marks: [{ check: 'tone', met: true }] })
  await call('queues.undo', { item })
  expect(await state()).toEqual([null, null, 'One'])
  await expect(call('queues.undo', { item })).rejects.toThrow('no grade here')
  await call('queues.grade', { item, outcome: 'partial', note: 'One', marks: [{ check: 'tone', met: true }] })
  await call('queues.grade', {
    item,
    outcome: 'rejected',
    note: 'Two',
    marks: [{ check: 'tone', met: false }],
  })
  expect(await state()).toEqual(['rejected', 0, undefined])
  await call('queues.undo', { item })
  expect(await state()).toEqual(['partial', 50, 'Two'])
  await call('queues.undo', { item })
  expect(await state()).toEqual([null, null, 'One'])
  await call('queues.grade', { item, outcome: 'accepted' })
  expect(await state()).toEqual(['accepted', null, undefined])
  for (const outcome of ['partial', 'accepted']) await call('queues.grade', { item, outcome })
  await call('queues.undo', { item })
  expect(await state()).toEqual(['partial', null, ''])
})

test('a mark that a revision only kept leaves what was since decided or restored on the ledger', async () => {
  const { call } = await reviewVault()
  const scoreAfter = async (method, params) => {
    await call(method, { traceId, ...params })
    return (await call('traces.get', { traceId })).score
  }
  const tone = { check: 'tone', met: true }
  const marks = [tone, { check: 'says', met: true, override: true, reason: 'Close enough.' }]
  expect(await scoreAfter('grades.save', { outcome: 'accepted', marks })).toBe(100)
  expect(await scoreAfter('traces.decide', { ...tone, met: false })).toBe(50)
  expect(await scoreAfter('traces.override', { check: 'says', met: null })).toBe(0)
  expect(await scoreAfter('grades.save', { outcome: 'rejected', note: 'On reflection.' })).toBe(0)
  expect(await scoreAfter('grades.save', { outcome: 'partial', marks: [{ ...tone, reason: 'Calm.' }] })).toBe(
    50,
  )
})

test("marking one more criterion by command keeps the grade's other marks", async () => {
  const brief = { id: 'brief', type: 'reviewer', criterion: 'It is brief.', weight: 3 }
  const { call, folder } = await reviewVault({ checks: [TONE, brief] })
  const cli = commandLine(folder)
  const scoreAfter = async (command, ...marks) => {
    for (const mark of marks) await cli.json(command, traceId, '--outcome', 'partial', ...mark.split(' '))
    return (await call('traces.get', { traceId })).score
  }
  expect(await scoreAfter('grade', '--met tone', '--not-met brief')).toBe(25)
  expect(await scoreAfter('adjudicate', '--not-met tone', '--met brief')).toBe(75)
})

test('an override and a mark follow their questions through rescoring, and the ledger keeps what was overridden', async () => {
  const [says, tone] = [SAYS, TONE].map(({ id: _, ...check }) => check)
  const { call, addTasks } = await reviewVault({ checks: [says, tone] })
  const ledger = async () => (await call('traces.get', { traceId })).ledger
  const override = { traceId, check: 'contains-1', met: true }
  await expect(call('traces.override', { ...override, reason: ' ' })).rejects.toThrow('Give a reason')
  await expect(
    call('grades.save', { traceId, outcome: 'partial', marks: [{ check: 'contains-1', met: true }] }),
  ).rejects.toThrow('not a criterion')
  await call('traces.override', { ...override, reason: 'Paging is escalating.' })
  await call('grades.save', { traceId, outcome: 'accepted', marks: [{ check: 'reviewer-2', met: true }] })
  expect(await call('suites.score', { suite: 'suite' })).toMatchObject({ scored: 0, unchanged: 4 })

  const brief = { type: 'reviewer', criterion: 'It is brief.', weight: 1 }
  await addTasks({ checks: [{ ...says, weight: 2 }, brief, tone] })
  await call('suites.score', { suite: 'suite' })
  await call('grades.save', { traceId, outcome: 'partial' })
  expect(await ledger()).toMatchObject([
    {
      earned: 50,
      decidedBy: 'reviewer',
      evidence: 'Paging is escalating.',
      original: { earned: 0, decidedBy: 'rule' },
    },
    { check: 'reviewer-2', earned: null },
    { check: 'reviewer-3', earned: 25 },
  ])
  expect((await call('briefs.preview', { suite: 'suite' })).markdown).toContain('overrode a check in 1 trace')
  await call('traces.override', { ...override, met: null })
  expect((await ledger())[0]).toMatchObject({ earned: 0, decidedBy: 'rule' })

  await call('traces.override', { ...override, reason: 'Again.' })
  await addTasks({ checks: [{ ...says, value: 'apologise' }, tone] })
  await call('suites.score', { suite: 'suite' })
  expect((await ledger())[0]).toMatchObject({ earned: 0, decidedBy: 'rule' })
})

test("overriding an imported verdict moves the leaderboard's score and pass rate together, and can be taken back", async () => {
  const { call, importFiles } = await openTestVault()
  await importFiles({ 'r.csv': 'traceId,task,model,score,passed\nt,one,m,70,true' }, { split: 'public' })
  const [{ check }] = (await call('traces.get', { traceId: 't' })).ledger
  const standing = async () => (await call('suites.leaderboard', { suite: 'suite' })).models[0]
  const marks = [{ check, met: false, override: true, reason: 'It edited the tests.' }]
  await call('grades.save', { traceId: 't', outcome: 'rejected', marks })
  expect(await standing()).toMatchObject({ score: 0, passRate: 0 })
  await call('grades.save', { traceId: 't', outcome: 'accepted', marks: [] })
  expect(await standing()).toMatchObject({ score: 70, passRate: 100 })
})

test("only a buyer's note reaches the brief, through the gate and without what it points at", async () => {
  const { call, db } = await reviewVault({ split: 'holdout' })
  const { prompt } = reviewTask('outage')
  const anchor = { kind: 'span', step: 0, part: 'text', start: 0, end: prompt.length, quote: prompt }
  const image = await call('notes.attach', { name: 'shot.png', base64: PIXEL })
  await call('notes.save', { traceId, text: 'Between ourselves', images: [image] })
  const { id } = await call('notes.save', { traceId, anchor, text: `It was told: ${prompt}`, forBuyer: true })
  expect((await call('briefs.preview', { suite: 'suite' })).leaks[0].place).toEqual({ kind: 'note', traceId })
  await call('notes.save', { traceId, id, anchor, text: 'Slow to act.', forBuyer: true })
  const { markdown } = await call('briefs.preview', { suite: 'suite' })
  expect(markdown).toMatch(/> Slow to act\.\n>\n> — Test lab, on .* On step 1\./)
  expect(markdown).not.toMatch(/Between ourselves|alarm/)
  expect((await call('traces.get', { traceId })).notes).toEqual([])

  await call('notes.remove', { traceId, id })
  expect((await call('briefs.preview', { suite: 'suite' })).markdown).not.toContain('Slow to act')
  await expect(call('notes.attach', { name: 'a.svg', base64: btoa('<svg/>') })).rejects.toThrow(
    'a.svg is not a PNG',
  )
  await expect(call('notes.save', { traceId, text: 'x', anchor: { kind: 'step', step: 2 } })).rejects.toThrow(
    'no step 3',
  )
  db.write((tx) => tx.exec("UPDATE notes SET text = 'Fine' WHERE ref = 1"))
  expect((await call('vault.check', {})).problems).toMatchObject([
    { message: expect.stringContaining('a note on trace') },
  ])
})

test('the command line works through a queue blind, with marks, notes and an override', async () => {
  const cli = commandLine((await reviewVault({ split: 'holdout' })).folder)
  writeFiles(cli.home, { 'shot.png': Buffer.from(PIXEL, 'base64') })
  await cli.json(
    'queue',
    'create',
    '--suite',
    'suite',
    '--model',
    'acme/otter-2',
    '--task',
    'outage',
    '--no-graded',
  )
  const { stdout } = await cli.run(['queue', 'next', 'Review 1'])
  expect(stdout).toMatch(/I am \[model\].*2\. It stops retrying.*tone: The reply stays calm/s)
  expect(stdout).not.toMatch(/otter/i)
  const [item] = stdout.match(/i-[0-9a-f]{16}/)
  const grade = ['queue', 'grade', item, '--outcome', 'partial', '--met', 'tone', '--found', '2', '--reason']
  expect(await cli.run([...grade, 'laziness'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Gave up too early;'),
  })
  expect(await cli.json(...grade, 'incomplete')).toMatchObject({
    failureReason: 'Incomplete',
    evidenceSeen: ['It stops retrying'],
    blind: true,
  })
  const note = ['note', 'add', item, 'Vague', '--step', '2', '--attach', 'shot.png', '--quote']
  expect(await cli.run([...note, 'escalate'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is not in step 2'),
  })
  expect((await cli.json(...note, 'page')).anchor).toMatchObject({ step: 1, start: 26, end: 30 })
  expect(await cli.json('override', traceId, 'says', 'met', '--reason', 'Close enough')).toMatchObject({
    score: 100,
    // Its outcome is still partial.
    passed: false,
  })
  expect((await cli.run(['show', traceId])).stdout).toMatch(
    /Overrides Rule: 0\.0 of 50\.0.*\(blind\).*on “page” in step 2.*shot\.png/s,
  )
})
