import { cpSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { findTraces } from '#core/benchmark/search/find-traces.ts'
import { commandLine } from '#test/command.ts'
import { PATCH } from '#test/fixtures.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { csvOfRows, openTestVault, startCore } from '#test/vault.ts'

const row = (traceId, more) => ({ traceId, task: traceId, model: 'one', ...more })
const said = (...texts) => ({ messages: texts.map((content) => ({ role: 'assistant', content })) })

async function vaultOf(rows, options = { split: 'public' }) {
  const vault = await openTestVault()
  await vault.importFiles({ 'rows.json': rows }, options)
  // On this thread, which spares each of many searches the start of a worker.
  const search = async (text, more = {}) =>
    (await findTraces({ vault, progress() {} }, { text, filter: {}, after: 0, limit: 5000, ...more })).items
  const ids = async (...args) => (await search(...args)).map((hit) => hit.traceId)
  return { ...vault, search, ids }
}

test('text is found in steps, calls, answers, patches and notes, once for each trace, and filters narrow it', async () => {
  const tool_calls = [{ id: '1', function: { name: 'bash', arguments: '{"command": "grep needle"}' } }]
  const { call, search, ids, importFiles } = await vaultOf([
    row('step', { ...said('hay', 'a \x1b[31mNEE\x1b[0mDLE here', 'needle again'), passed: true }),
    row('call', { messages: [{ role: 'assistant', content: '', tool_calls }], model: 'two' }),
    row('patch', { patch: PATCH.replace('a + b', 'needle') }),
    row('imported', { reviewerNote: 'A needle.' }),
    row('graded'),
    row('noted'),
    row('none', said('hay')),
  ])
  await importFiles({ 'rows.json': [row('elsewhere', { output: 'needle' })] }, { suite: 'other' })
  await call('grades.save', { traceId: 'graded', outcome: 'partial', note: 'Lost the needle' })
  await call('notes.save', { traceId: 'noted', text: 'needles' })

  const hits = await search('needle', { suite: 'suite' })
  expect(hits.map(({ traceId, place, snippet }) => [traceId, place.kind, snippet])).toEqual([
    ['step', 'step', 'a NEEDLE here'],
    ['call', 'step', 'command grep needle'],
    ['patch', 'patch', expect.stringMatching(/^….*\+ return needle$/)],
    ['imported', 'note', 'A needle.'],
    ['graded', 'note', 'Lost the needle'],
    ['noted', 'note', 'needles'],
  ])
  expect(hits[0]).toMatchObject({ place: { step: 1 }, match: { start: 2, end: 8 } })
  expect(await ids('needle')).toHaveLength(7)
  expect(await ids('needle', { filter: { in: 'patches' } })).toEqual(['patch'])
  expect(await ids('needle', { filter: { in: 'notes' } })).toEqual(['imported', 'graded', 'noted'])
  expect(await ids('needle', { filter: { model: 'two' } })).toEqual(['call'])
  expect(await ids('needle', { filter: { task: 'patch' } })).toEqual(['patch'])
  expect(await ids('needle', { filter: { result: 'passed' } })).toEqual(['step'])
  expect(await ids('needle', { filter: { split: 'holdout' } })).toEqual(['elsewhere'])

  const first = await call('search.run', { text: 'needle', limit: 4 })
  const second = await call('search.run', { text: 'needle', after: first.next })
  expect([...first.items, ...second.items].map((hit) => hit.traceId)).toEqual(await ids('needle'))
  expect(second.next).toBeNull()
})

test('a search sees what was just added, and not what was revised or removed', async () => {
  const { call, ids, importFiles } = await vaultOf([row('a'), row('b')])
  await call('grades.save', { traceId: 'a', outcome: 'partial', note: 'first thought' })
  const { id } = await call('notes.save', { traceId: 'b', text: 'first thought' })
  expect(await ids('first thought')).toEqual(['a', 'b'])
  await call('grades.save', { traceId: 'a', outcome: 'partial', note: 'second thought' })
  await call('notes.remove', { traceId: 'b', id })
  await importFiles({ 'more.json': [row('c', said('a second thought'))] })
  expect(await ids('first thought')).toEqual([])
  expect(await ids('second thought')).toEqual(['a', 'c'])
})

test('whatever is typed is text: a search finds just the traces that contain it', async () => {
  const pieces = [
    'a',
    'B',
    'é',
    'Σ',
    '"',
    "'",
    '*',
    '%',
    '_',
    '\\',
    '(',
    '^',
    ':',
    '-',
    ' OR ',
    'NEAR',
    '漢',
    '😀',
    '\0',
    '\n',
  ]
  const textOf = (maxLength) =>
    fc
      .array(fc.constantFrom(...pieces), { minLength: 1, maxLength, size: 'max' })
      .map((each) => each.join(''))
  const texts = await fc.sample(textOf(40), { seed: 6, numRuns: 60 })
  const { ids } = await vaultOf(texts.map((text, index) => row(`t${index}`, said(`<${text}>`))))
  const plain = (text) => text.toUpperCase().replace(/\s+/g, ' ')
  const part = fc
    .tuple(fc.constantFrom(...texts), fc.nat(20), fc.nat(40))
    .map(([text, start, length]) => [...text].slice(start, start + length).join(''))
  await fc.assert(
    fc.asyncProperty(fc.oneof(part, textOf(3)), async (typed) => {
      const query = typed.trim()
      fc.pre(query !== '')
      const expected = texts.flatMap((text, index) => (plain(text).includes(plain(query)) ? `t${index}` : []))
      expect(await ids(query.toLowerCase().normalize('NFD'))).toEqual(expected)
    }),
    { seed: 6, numRuns: 300 },
  )
})

test("a holdout's snippet waits for a reveal, and only the ones returned are exposures", async () => {
  const { call, folder } = await vaultOf(
    [row('a', said('the password is swordfish')), row('b', said('swordfish'))],
    {},
  )
  const exposed = async () => (await call('holdouts.exposures', { suite: 'suite' })).map((each) => each.task)
  const masked = await call('search.run', { text: 'swordfish' })
  expect(masked.items).toMatchObject([{ traceId: 'a', snippet: null, place: null }, { traceId: 'b' }])
  expect(JSON.stringify(masked)).not.toMatch(/password|swordfish/)
  expect(await exposed()).toEqual([])
  await call('holdouts.reveal', { suite: 'suite' })
  expect((await call('search.run', { text: 'swordfish', limit: 1 })).items[0].snippet).toContain('password')
  expect(await exposed()).toEqual(['a'])
  expect(filesHolding(folder, ['swordfish', 'SWORDFISH'])).toEqual([])
})

test('indexing that is cancelled, or done by two searches at once, loses and repeats nothing', async () => {
  const steps = Array.from({ length: 3500 }, (_, index) => `step <${index}>`)
  const vault = await vaultOf([row('long', said(...steps))])
  const passages = () => vault.db.value("SELECT count(*) FROM search_passages WHERE kind = 'steps'")
  const progress = () => {
    if (passages() > 0) throw new Error('Cancelled.')
  }
  await expect(findTraces({ vault, progress }, { text: 'x', filter: {} })).rejects.toThrow('Cancelled.')
  expect(passages()).toBeLessThan(3500)
  const found = await Promise.all(
    [999, 1000, 3499].map((step) => vault.call('search.run', { text: `<${step}>` })),
  )
  expect(found.map(({ items }) => items[0].place.step)).toEqual([999, 1000, 3499])
  expect(passages()).toBe(3500)
  expect((await vault.call('vault.check', {})).problems).toEqual([])
})

test('with a window open, the index follows an import unasked', async () => {
  const { importFiles, db } = await openTestVault({
    window: { settingsFolder: scratch(), requestedVault: null },
  })
  await importFiles({ 'rows.csv': csvOfRows(30) })
  await expect
    .poll(() => db.value('SELECT count(DISTINCT ref >> 24) FROM search_passages'), { timeout: 30_000 })
    .toBe(30)
})

test('a lock during background indexing loses nothing', async () => {
  let ahead = 0
  const { core, call, folder, importFiles, db } = await openTestVault({
    window: { settingsFolder: scratch(), requestedVault: null },
    clock: () => new Date(Date.now() + ahead),
  })
  const steps = Array.from({ length: 30_000 }, (_, index) => `step <${index}>`)
  await importFiles({ 'rows.json': [row('long', said(...steps))] }, { split: 'public' })
  const locked = new Promise((resolve) =>
    core.subscribe((event) => event.type === 'vault.locked' && resolve(event)),
  )
  const passages = () => db.value("SELECT count(*) FROM search_passages WHERE kind = 'steps'")
  await expect.poll(passages, { timeout: 30_000, interval: 10 }).toBeGreaterThan(0)
  ahead = 3_600_000
  expect(await locked).toMatchObject({ reason: 'idle' })
  await call('vault.unlock', { vault: folder })
  expect((await call('search.run', { text: '<29999>' })).items).toHaveLength(1)
  expect(passages()).toBe(30_000)
})

test('a vault from before search existed is searched whole', async () => {
  const vault = scratch()
  cpSync(join(import.meta.dirname, 'released/vault-3/vault'), vault, { recursive: true })
  const { call } = startCore()
  await call('vault.unlock', { vault, passphrase: 'released sample' })
  expect((await call('search.run', { text: 'ignores the hint' })).items).toMatchObject([
    { traceId: 'imported' },
  ])
  expect((await call('search.run', { text: '@@', filter: { in: 'patches' } })).items).toHaveLength(1)
})

test.skipIf(LACKS_REAL_TRACES)(
  'the command prints snippets of real traces, and records each reveal',
  async () => {
    const { call, folder } = await openTestVault()
    await call('imports.run', { suite: 'swe', paths: [join(REAL_TRACES, 'mini-swe-agent/gemini-3-pro')] })
    const cli = commandLine(folder)
    expect(
      await cli.json('search', 'right.shape[1]:] = right', '--suite', 'swe', '--in', 'patches'),
    ).toMatchObject([
      {
        traceId: expect.any(String),
        task: 'astropy__astropy-12907',
        snippet: expect.stringContaining('cright['),
      },
    ])
    expect(await call('holdouts.exposures', { suite: 'swe' })).toMatchObject([
      { task: 'astropy__astropy-12907', kind: 'reveal' },
    ])
    expect(await cli.run(['search', '--limit', '2', '--', '--git'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('2 traces.'),
      stderr: expect.stringContaining('More traces match'),
    })
    expect(await cli.run(['search', ' '])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('must not be empty'),
    })
    expect(await cli.run(['search', 'x', '--suite', 'nope'])).toMatchObject({ code: 2 })
  },
)
