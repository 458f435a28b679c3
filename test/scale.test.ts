import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { emptyAllBlocks, suitesWithWrongBlocks } from '#core/benchmark/traces/blocks.ts'
import { countAgain, suitesWithWrongCounts } from '#core/benchmark/traces/counts.ts'
import { fillTraits } from '#core/benchmark/traces/fill-traits.ts'
import { listTraces } from '#core/benchmark/traces/list.ts'
import { THREAD_FROM_TRACES } from '#core/benchmark/traces/wide-reads.ts'
import { inTurn } from '#core/lib/concurrency/in-turn.ts'
import { readLeaderboard } from '#core/reports/analysis/read.ts'
import { compress, decompress } from '#core/storage/database/blobs.ts'
import { resultOf, STATUSES, TRACE_RESULTS } from '#shared/model/trace.ts'
import { scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'suite'
const rowsOf = (count, more = {}) =>
  Array.from({ length: count }, (_, index) => ({
    task: `task-${index % 7}`,
    model: `model-${index % 3}`,
    split: index % 7 < 2 ? 'public' : 'holdout',
    runSeed: index,
    status: STATUSES[index % 5],
    score: index % 11 === 0 ? null : (index % 3) * 50,
    ...more,
  }))
const described = {
  provider: 'acme',
  modelVersion: 'v2',
  source: 'lab',
  class: 'open',
  createdAt: '2026-01-02',
}

test('the leaderboard, the controls and a brief read no part, step or blob', async () => {
  const { call, db, importFiles } = await openTestVault({ clock: () => new Date('2026-06-01T12:00:00Z') })
  await importFiles({ 'rows.json': rowsOf(60, { ...described, output: 'An answer', patch: '+a line' }) })
  const read = async () => ({
    leaderboard: await call('suites.leaderboard', { suite }),
    controls: await call('controls.read', { suite }),
    brief: (await call('briefs.preview', { suite })).kind,
  })
  const before = await read()
  expect(before.leaderboard.models[0]).toMatchObject({
    providers: ['acme'],
    versions: ['v2'],
    classes: ['open'],
  })
  const culpritsOf = ({ controls }) => controls.find(({ name }) => name === 'provenance').culprits[0]
  const all = culpritsOf(before.controls)
  expect(culpritsOf(await call('controls.read', { suite, mostIds: 2 }))).toEqual({
    ...all,
    ids: all.ids.slice(0, 2),
    unlisted: all.ids.length - 2,
  })
  // Marked as compressed, so that reading one throws.
  db.write((tx) =>
    tx.exec(
      "UPDATE parts SET content = x'01ff00'; UPDATE steps SET body = x'01ff00'; UPDATE blobs SET body = x'01ff00'",
    ),
  )
  await expect(call('traces.get', { traceId: db.value('SELECT trace_id FROM traces') })).rejects.toThrow()
  expect(await read()).toEqual({ ...before, brief: 'ready' })
})

test("an upgrade fills in each trace's traits around a damaged one, and check notices a changed trait", async () => {
  const { call, db, importFiles } = await openTestVault()
  await importFiles({ 'rows.json': rowsOf(3, described) })
  const traits = () => db.all('SELECT attempted_at, traits FROM traces ORDER BY ref')
  const [first, , third] = traits()
  db.write((tx) => tx.exec(`UPDATE traces SET traits = '{"provider":"rival"}' WHERE ref = 1`))
  expect(JSON.stringify(await call('vault.check', {}))).toMatch(/traits is .*rival/)
  db.write((tx) =>
    tx.exec(
      "UPDATE traces SET traits = NULL, attempted_at = NULL; UPDATE parts SET content = x'007b' WHERE ref = 2",
    ),
  )
  fillTraits(db)
  expect(traits()).toEqual([first, { attempted_at: null, traits: '{}' }, third])
})

test('every filter lists and counts what it says, after a refused file, a late name and a grade', async () => {
  const { call, importFiles, traces } = await openTestVault()
  await importFiles({ 'rows.json': rowsOf(80) })
  const cutShort = JSON.stringify(rowsOf(2500, { model: 'refused' })).slice(0, -1)
  expect((await importFiles({ 'cut.json': cutShort })).imported).toBe(0)
  const unnamed = {
    'run/a.traj.json': {
      instance_id: 'a',
      trajectory_format: 'mini-swe-agent-1',
      messages: [{ role: 'user', content: 'Go' }],
      info: {},
    },
  }
  const paths = [scratch(unnamed)]
  expect((await call('imports.run', { suite, paths })).imported).toBe(1)
  expect((await call('imports.run', { suite, paths, model: 'named' })).joined).toBe(1)
  for (const { traceId } of (await traces()).slice(0, 9))
    await call('grades.save', { traceId, outcome: 'partial' })

  const all = await traces()
  expect(await call('suites.list', {})).toMatchObject([
    { traces: 81, models: ['model-0', 'model-1', 'model-2', 'named'] },
  ])
  const fields = {
    model: fc.constantFrom('model-0', 'model-2', 'named', 'refused'),
    task: fc.constantFrom('task-1', 'task-5'),
    split: fc.constantFrom('public', 'holdout'),
    status: fc.constantFrom(...STATUSES),
    result: fc.constantFrom(...TRACE_RESULTS),
    graded: fc.boolean(),
  }
  await fc.assert(
    fc.asyncProperty(
      fc.record(fields),
      fc.subarray(Object.keys(fields), { maxLength: 3 }),
      async (values, names) => {
        const filter = Object.fromEntries(names.map((name) => [name, values[name]]))
        const wanted = all.filter((trace) =>
          names.every(
            (name) =>
              ({ ...trace, result: resultOf(trace), graded: trace.outcome !== null })[name] === filter[name],
          ),
        )
        expect((await call('traces.list', { suite, filter })).items).toEqual(wanted)
        expect(await call('traces.count', { suite, filter })).toBe(wanted.length)
      },
    ),
    { seed: 10, numRuns: 200 },
  )
})

test('a list goes by the index that suits its filter', async () => {
  const { db, importFiles } = await openTestVault()
  await importFiles({ 'rows.json': rowsOf(20) })
  for (const [filter, index] of [
    [{ model: 'model-0' }, 'traces_by_model'],
    [{ model: 'model-0', result: 'not-passed', graded: false }, 'traces_by_model'],
    [{ task: 'task-1' }, 'traces_by_task'],
    [{ result: 'error' }, 'traces_by_status'],
    [{ status: 'timeout' }, 'traces_by_status'],
    [{ result: 'unscored' }, 'traces_without_result'],
  ]) {
    const plan = []
    const all = (sql, params) => {
      plan.push(...db.all(`EXPLAIN QUERY PLAN ${sql}`, params).map(({ detail }) => detail))
      return []
    }
    listTraces({ ...db, all }, suite, filter, 0, 10)
    expect.soft(plan[0], JSON.stringify(filter)).toContain(index)
  }
})

test('behind a window, a large suite is summed up on a thread, to the same figures', async () => {
  const window = { settingsFolder: scratch(), requestedVault: null }
  const { call, db, importFiles } = await openTestVault({ window })
  await importFiles({ 'rows.json': rowsOf(THREAD_FROM_TRACES) })
  const order = []
  const ranking = call('suites.leaderboard', { suite }).finally(() => order.push('leaderboard'))
  await new Promise(setImmediate).then(() => order.push('event loop'))
  expect(await ranking).toEqual(readLeaderboard(db, suite))
  expect(order).toEqual(['event loop', 'leaderboard'])
  await importFiles({ 'late.json': rowsOf(9, { model: 'late' }) })
  expect((await call('traces.list', { suite, filter: { text: 'late' } })).items).toHaveLength(9)
  expect(await call('traces.count', { suite, filter: { text: 'MODEL-1' } })).toBe(
    Math.ceil(THREAD_FROM_TRACES / 3),
  )
})

test('reads asked for while the same one runs share one that starts after it, even if it fails', async () => {
  const [owner, first] = [{}, Promise.withResolvers()]
  let runs = 0
  const ask = () => inTurn(owner, 'key', async () => (++runs === 1 ? first.promise : runs))
  const answers = Promise.allSettled([ask(), ask(), ask()])
  expect(runs).toBe(1)
  first.reject('failed')
  expect(await answers).toMatchObject([{ reason: 'failed' }, { value: 2 }, { value: 2 }])
  expect(await ask()).toBe(3)
})

test('sifting gives the steps of a range that failed or hold a text, and nothing of a masked holdout', async () => {
  const { call, importFiles } = await openTestVault()
  const messages = ['a "failure": no', 'A  Needle', 'hay', 'needle'].map((content) => ({
    role: 'tool',
    content,
  }))
  messages[2].error = { message: 'exit 1' }
  await importFiles({ 'rows.json': [{ traceId: 't', task: 'a', model: 'm', messages }] })
  const sift = async (params) => (await call('traces.sift', { traceId: 't', ...params })).map(([at]) => at)
  await expect(sift({ text: 'needle' })).rejects.toMatchObject({ code: 'masked' })
  await call('holdouts.reveal', { suite })
  expect(await sift({})).toEqual([2])
  expect(await sift({ text: 'needle' })).toEqual([1, 3])
  expect(await sift({ text: 'a needle', after: 1, limit: 1 })).toEqual([1])
  expect(await sift({ text: 'needle', after: 2, limit: 1 })).toEqual([])
})

test('stored summaries give what the traces give after any change, and check notices one that is wrong', async () => {
  const { call, db, importFiles, traces } = await openTestVault()
  const problems = async () => (await call('vault.check', {})).problems.map(({ message }) => message)
  const stored = () => db.value('SELECT count(body) FROM trace_blocks')
  const afresh = () => {
    db.write(emptyAllBlocks)
    return readLeaderboard(db, suite)
  }
  await importFiles({ 'rows.json': rowsOf(2100, described) })
  expect(stored()).toBe(1)
  const { traceId } = (await traces()).find(({ score }) => score === 100)
  const changes = [
    () => call('grades.save', { traceId, outcome: 'rejected' }),
    () => importFiles({ 'late.json': rowsOf(9, { model: 'late', split: 'holdout' }) }),
    () => call('imports.withdraw', { suite, import: 2, reason: 'Twice' }),
    async () => db.write((tx) => tx.run('UPDATE traces SET cost_usd = 5 WHERE ref = 1')),
  ]
  for (const change of changes) {
    await change()
    const kept = await call('suites.leaderboard', { suite })
    expect(stored()).toBe(1)
    expect(kept).toEqual(afresh())
    await call('suites.leaderboard', { suite })
  }
  db.write((tx) => tx.run('UPDATE traces SET cost_usd = NULL WHERE ref = 1'))
  await call('suites.leaderboard', { suite })
  expect(await problems()).toEqual([])

  const body = decompress(db.value('SELECT body FROM trace_blocks WHERE body NOT NULL'))
  body.writeDoubleLE(99, 8)
  for (const [sql, ...values] of [
    ['UPDATE trace_blocks SET body = ? WHERE body NOT NULL', compress(body)],
    ['DELETE FROM trace_blocks WHERE block = 1'],
    ['UPDATE task_summaries SET traces = traces + 1 WHERE task_ref = 1'],
    ['UPDATE trace_counts SET traces = traces + 1'],
  ]) {
    db.write((tx) => tx.run(sql, ...values))
    expect([...suitesWithWrongBlocks(db, { progress() {} }), ...suitesWithWrongCounts(db)], sql).toContain(
      suite,
    )
    if (values.length > 0)
      expect(await problems()).toEqual([expect.stringContaining('A stored summary of suite')])
    db.write((tx) => [emptyAllBlocks(tx), countAgain(tx)])
  }
  expect([...suitesWithWrongBlocks(db, { progress() {} }), ...suitesWithWrongCounts(db)]).toEqual([])
})

test('a count by text finds it in a task, a public title, a model or an id', async () => {
  const { call, importFiles } = await openTestVault()
  const checks = [{ type: 'contains', value: 'done' }]
  const tasks = {
    open: { split: 'public', title: 'A Kettle', prompt: 'Boil it.', checks },
    shut: { title: 'A kettle too', prompt: 'Pour it.', checks },
  }
  await call('suites.add', { path: suiteFolder(tasks) })
  await importFiles({
    'rows.json': [
      ...rowsOf(14),
      { task: 'open', model: 'other', traceId: 'named-TASK-1' },
      { task: 'shut', model: 'other' },
    ],
  })
  const all = (await call('traces.list', { suite })).items
  for (const [text, count] of Object.entries({
    'task-2': 2,
    'Task-1': 3,
    kettle: 1,
    OTHER: 2,
    'shut other': 1,
    nowhere: 0,
    [all[0].traceId.slice(4)]: 1,
  })) {
    expect(await call('traces.count', { suite, filter: { text } }), text).toBe(count)
    expect((await call('traces.list', { suite, filter: { text } })).items, text).toHaveLength(count)
  }
})
