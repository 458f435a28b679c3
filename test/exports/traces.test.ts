import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { eachStep, readPatch, readTests } from '#core/benchmark/traces/read.ts'
import { readReviewedTrace } from '#core/review/traces/reviewed-trace.ts'
import { PNG } from '#test/harnesses.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { PIXEL } from '#test/review.ts'
import { filesHolding, filesIn, scratch } from '#test/scratch.ts'
import { GIVE_UP, suiteFolder } from '#test/suites.ts'
import { openTestVault, withRemedy } from '#test/vault.ts'

const FORMATS = ['csv', 'jsonl', 'atif']
const consent = { includeHoldouts: true, to: 'The archive' }

/** All that a reader sees of each trace, but for where it came from, and who vouches for its reviews. */
async function everything({ db, traces }, suite) {
  const unsigned = ({ signed: _signed, own: _own, ...entry }) => entry
  return (await traces(suite))
    .map(({ traceId }) => {
      const {
        origins: _origins,
        taskVersion: _version,
        packet,
        grades,
        notes,
        earlierLedgers,
        ...trace
      } = readReviewedTrace(db, traceId)
      const bodies = {
        steps: [...eachStep(db, traceId)],
        patch: readPatch(db, traceId),
        tests: readTests(db, traceId),
      }
      return {
        ...trace,
        ...bodies,
        prompt: packet.prompt,
        grades: grades.map(unsigned),
        notes: notes.map(unsigned),
        earlier: earlierLedgers.map(({ rows }) => rows),
      }
    })
    .sort((a, b) => (a.traceId < b.traceId ? -1 : 1))
}

async function roundTrips(from, others, suite) {
  const before = await everything(from, suite)
  for (const [index, format] of FORMATS.entries()) {
    const { out, written } = await from.call('exports.traces', {
      withAttachments: true,
      suite,
      format,
      out: join(scratch(), `out.${format}`),
      ...consent,
    })
    expect(written).toBe(before.length)
    expect(await others[index].call('imports.run', { suite, paths: [out] })).toMatchObject({
      imported: written,
      rejected: [],
    })
    expect(await everything(others[index], suite)).toEqual(before)
    expect(await from.call('imports.run', { suite, paths: [out] })).toMatchObject({
      duplicates: written,
      joined: 0,
      reviews: 0,
    })
  }
}

const fourVaults = () => Promise.all([1, 2, 3, 4].map(() => openTestVault()))

test('export then import loses nothing, in any of the three forms', async () => {
  const [from, ...others] = await fourVaults()
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('=1+1', "'=x", 'N/A', 'a\r\nb', ' "q", ', '\0', '\ud800', '-5'),
  )
  const maybe = (value) => fc.option(value, { nil: undefined })
  const image = { type: 'image_url', image_url: { url: `data:image/png;base64,${PNG.toString('base64')}` } }
  const row = fc.record({
    ...{
      model: fc.constantFrom('m', '=cmd', 'None'),
      output: maybe(text),
      patch: maybe(text),
      extra: fc.jsonValue({ maxDepth: 1 }),
    },
    ...{
      score: maybe(fc.double({ min: 0, max: 100, noNaN: true })),
      passed: maybe(fc.boolean()),
      costUsd: maybe(fc.double({ min: 0, max: 9, noNaN: true })),
    },
    ...{
      status: fc.constantFrom('completed', 'timeout', 'error'),
      split: fc.constantFrom('public', 'holdout'),
      runSeed: maybe(fc.integer()),
    },
    messages: maybe(
      text.map((said) => [
        { role: 'user', content: [image] },
        { role: 'assistant', tool_calls: [{ function: { name: 'f', arguments: said } }] },
        { role: 'tool', content: said },
      ]),
    ),
  })
  let round = 0
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(row, text), { minLength: 6, maxLength: 12 }), async (rows) => {
      const suite = `suite-${++round}`
      await from.importFiles(
        { 'r.json': rows.map(([each], index) => ({ ...each, task: `${round}.${index}` })) },
        { suite, scoreScale: 100 },
      )
      for (const [index, { traceId, score }] of (await from.traces(suite)).slice(0, 4).entries()) {
        const note = rows[index][1]
        await from.call('grades.save', { traceId, outcome: 'rejected', note: 'At first' })
        await from.call('grades.save', {
          traceId,
          outcome: 'partial',
          note,
          marks: score === null ? [] : [{ check: 'score', met: true, override: true, reason: 'Fair' }],
        })
        await from.call('notes.save', {
          traceId,
          text: note,
          images: [await from.call('notes.attach', { name: 'a.png', base64: PIXEL })],
        })
      }
      await roundTrips(from, others, suite)
    }),
    { numRuns: 4, endOnFailure: true },
  )
  for (const { call } of others) expect((await call('vault.check', {})).problems).toEqual([])
})

test.skipIf(LACKS_REAL_TRACES)('so do real traces of several harnesses', async () => {
  const [from, ...others] = await fourVaults()
  const paths = [
    'atif',
    'otel',
    'swe-agent',
    'inspect-json/log_images.json',
    'mini-swe-agent/gemini-3-pro/logs/sympy__sympy-11618',
  ]
  await from.call('imports.run', { suite: 'real', paths: paths.map((path) => join(REAL_TRACES, path)) })
  await roundTrips(from, others, 'real')
})

test('an erased trace leaves and comes back with its score and without its text', async () => {
  const [from, to] = await Promise.all([openTestVault(), openTestVault()])
  const suite = 'suite'
  await from.importFiles({ 'r.csv': 'traceId,task,model,score,output\nt,a,m,40,A private address' })
  const images = [await from.call('notes.attach', { name: 'a.png', base64: PIXEL })]
  await from.call('notes.save', { traceId: 't', text: 'A private remark', images })
  const exporting = async () =>
    (await from.call('exports.traces', { suite, format: 'csv', out: scratch(), ...consent })).out
  const before = await exporting()
  await from.call('traces.erase', { traceIds: ['t'], reason: 'Asked to' })
  const after = await exporting()
  expect(readFileSync(after, 'utf8')).not.toContain('private')
  expect(await from.call('imports.run', { suite, paths: [before, after] })).toMatchObject({
    duplicates: 2,
    rejected: [],
  })
  expect(from.db.get('SELECT 1 FROM blobs WHERE hash = ?', images[0].blob)).toBeUndefined()
  expect(await to.call('imports.run', { suite, paths: [after] })).toMatchObject({ imported: 1, rejected: [] })
  expect(await to.traces()).toMatchObject([{ score: 40 }])
})

test('holdouts leave only by an explicit flag and as an exposure, and a trace that quotes one is withheld', async () => {
  const { call, importFiles } = await openTestVault()
  const suite = 'suite'
  await call('suites.add', { path: suiteFolder({ 'hidden-case': GIVE_UP }) })
  await importFiles({ 'a.json': [{ task: 'hidden-case', model: 'm', score: 15 }] })
  const out = (name) => join(scratch(), name)
  await expect(call('exports.traces', { suite, format: 'csv', out: out('a.csv') })).rejects.toMatchObject({
    code: 'blocked',
  })
  await expect(
    call('exports.traces', { suite, format: 'csv', out: out('a.csv'), includeHoldouts: true }),
  ).rejects.toMatchObject(withRemedy('name-recipient'))
  await importFiles(
    {
      'b.json': [
        { task: 'open', model: '=HYPERLINK("x")', output: '@fine', score: 50 },
        { task: 'open', model: 'm', traceId: 'quoting', output: GIVE_UP.prompt },
        { task: 'open', model: 'm', 'hidden-case': 'a column' },
        { task: 'open', model: 'm', output: `data:image/png;base64, ${GIVE_UP.prompt}` },
      ],
    },
    { split: 'public' },
  )
  for (const format of FORMATS) {
    const folder = scratch()
    expect(await call('exports.traces', { suite, format, out: join(folder, 'out') })).toMatchObject({
      written: 1,
      holdouts: 0,
      holdoutsLeftOut: 1,
      tracesWithheld: 3,
      withheld: expect.arrayContaining([expect.objectContaining({ task: 'hidden-case' })]),
    })
    expect([
      filesIn(folder).length,
      filesHolding(folder, ['hidden-case', GIVE_UP.prompt.slice(0, 30)]),
    ]).toEqual([1, []])
  }
  expect(await call('holdouts.exposures', { suite })).toEqual([])

  const table = (await call('exports.traces', { suite, format: 'csv', out: out('all.csv'), ...consent })).out
  expect(await call('holdouts.exposures', { suite })).toMatchObject([
    { task: 'hidden-case', kind: 'export', recipient: 'The archive' },
  ])
  const board = (await call('exports.leaderboard', { suite, out: out('board.csv') })).out
  const rowsOf = (file) => parse(readFileSync(file), { columns: true, bom: true })
  expect(rowsOf(table)[1]).toMatchObject({ model: `'=HYPERLINK("x")`, output: "'@fine", costUsd: '' })
  expect(rowsOf(board)).toMatchObject([
    { model: `'=HYPERLINK("x")`, score: '50', meanCostUsd: '' },
    { model: 'm', score: '15' },
  ])
  await expect(call('exports.leaderboard', { suite, out: board })).rejects.toThrow('exists')

  writeFileSync(table, readFileSync(table, 'utf8').replace('"50"', '"99"'))
  expect((await call('imports.run', { suite, paths: [table] })).rejected).toMatchObject([
    { reason: expect.stringContaining('Its score "99" is not what') },
  ])
})
