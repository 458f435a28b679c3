import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { wordsOf } from '#core/benchmark/holdouts/words.ts'
import { bytesOf } from '#core/lib/documents/source.ts'
import { openZip } from '#core/lib/documents/zip.ts'
import { DISGUISES, sentences } from '#test/disguises.ts'
import { IS_LONG_RUN } from '#test/paths.ts'
import { filesIn, scratch } from '#test/scratch.ts'
import { ANSWERS, GIVE_UP, suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const OPEN = {
  split: 'public',
  title: 'Add <b>two</b> numbers',
  prompt: 'What is two and two?',
  checks: [{ type: 'contains', value: 'four' }],
}

async function zipMembers(file) {
  const zip = await openZip(bytesOf(readFileSync(file)))
  return Object.fromEntries(
    await Promise.all(zip.names.map(async (name) => [name, String(await zip.read(name))])),
  )
}

/** Every name and text under a folder, archives included. */
async function everythingIn(folder) {
  const texts = filesIn(folder).map(
    async (file) =>
      `${file.slice(folder.length)}\n${file.endsWith('.zip') ? Object.entries(await zipMembers(file)).join('\n') : readFileSync(file, 'utf8')}`,
  )
  return (await Promise.all(texts)).join('\n')
}

test('a holdout is masked until revealed for the sitting, and each showing is an exposure', async () => {
  const { call, importFiles, folder } = await openTestVault()
  await call('suites.add', { path: suiteFolder({ a: GIVE_UP, b: GIVE_UP }) })
  await importFiles({
    'r.json': [
      {
        traceId: 't',
        task: 'a',
        model: 'm',
        output: ANSWERS.right,
        reviewerNote: 'escalate',
        extra: 'escalate',
      },
    ],
  })
  await call('suites.score', { suite: 'suite' })
  await call('grades.save', { traceId: 't', outcome: 'partial', note: 'It should escalate' })
  expect(await call('grades.save', { traceId: 't', outcome: 'rejected' })).toMatchObject({ note: null })
  const suite = { suite: 'suite' }
  const everything = async () =>
    JSON.stringify(
      await Promise.all([
        call('traces.get', { traceId: 't' }),
        call('tasks.get', { ...suite, task: 'a' }),
        call('tasks.list', suite),
        call('suites.grid', suite),
        call('traces.list', suite),
      ]),
    )
  const secrets = /escalate|inventory|dead service|canary-|backoff|failed attempts/
  expect(await everything()).not.toMatch(secrets)
  for (const method of ['traces.steps', 'traces.patch', 'traces.tests'])
    await expect(call(method, { traceId: 't' })).rejects.toMatchObject({ code: 'masked' })
  expect(await call('holdouts.exposures', suite)).toEqual([])

  await call('holdouts.reveal', suite)
  expect(await everything()).toMatch(secrets)
  await call('vault.unlock', { vault: folder })
  expect(await everything()).not.toMatch(secrets)
  await call('holdouts.reveal', { ...suite, task: 'a' })
  await everything()
  expect((await call('tasks.get', { ...suite, task: 'b' })).masked).toBe(true)
  expect(await call('holdouts.exposures', suite)).toMatchObject([
    { task: 'a', kind: 'reveal', recipient: 'Test lab', count: 2 },
  ])
})

// Each puts a text somewhere that an export draws from.
const PLANTS = {
  note: (text) => ({ note: text }),
  output: (text) => ({ row: { output: text } }),
  patch: (text) => ({ row: { patch: text } }),
  toolCall: (text) => ({
    row: {
      messages: [
        { role: 'assistant', tool_calls: [{ function: { name: 'run', arguments: { [text]: 1 } } }] },
      ],
    },
  }),
  model: (text) => ({ row: { model: text.replace(/\s+/g, ' ') } }),
  modelVersion: (text) => ({ row: { modelVersion: text } }),
  title: (text) => ({ suite: { title: text.replace(/\s+/g, ' ') } }),
  publicTitle: (text) => ({ holdout: { publicTitle: text.replace(/\s+/g, ' ') } }),
  domain: (text) => ({ holdout: { domain: text.replace(/\s+/g, ' ') } }),
}

test.each(Object.keys(PLANTS))('holdout text planted in a %s survives no export', (place) =>
  fc.assert(
    fc.asyncProperty(
      sentences(40),
      fc.constantFrom(...DISGUISES),
      fc.nat(3),
      async (words, disguise, which) => {
        const [prompt, rubric, value, canary] = [
          words.slice(0, 16),
          words.slice(16, 28),
          [words[28], '7731'],
          words.slice(30, 35),
        ].map((part) => part.join(' '))
        const secret = [words.slice(3, 11).join(' '), words.slice(18, 26).join(' '), value, canary][which]
        const plant = PLANTS[place](`See ${disguise(secret)} here`)
        const { call, importFiles } = await openTestVault()
        const holdout = {
          prompt,
          canary,
          checks: [
            { type: 'judge', rubric },
            { type: 'contains', value },
          ],
          ...plant.holdout,
        }
        await call('suites.add', {
          path: suiteFolder(
            { 'hidden-case': holdout, open: { ...OPEN, replaces: 'hidden-case' } },
            plant.suite,
          ),
        })
        await importFiles({
          'r.json': [
            { traceId: 't', task: 'open', model: 'm', score: 5, ...plant.row },
            { task: 'hidden-case', model: 'm', score: 100, output: prompt },
          ],
        })
        await call('grades.save', {
          traceId: 't',
          outcome: 'partial',
          note: plant.note ?? 'Fine',
          forBuyer: true,
        })
        const out = scratch()
        for (const [method, name] of [
          ['briefs.issue', 'brief'],
          ['suites.publish', 'site'],
          ['suites.seal', 'seal.json'],
        ]) {
          await call(method, { suite: 'suite', out: join(out, name) }).catch((error) =>
            expect(error.code).toBe('blocked'),
          )
        }
        const { letters } = wordsOf((await everythingIn(out)).replace(/\\[nt]/g, ' '))
        expect(
          [secret, prompt, canary, 'hidden-case'].filter((text) => letters.includes(wordsOf(text).letters)),
        ).toEqual([])
      },
    ),
    { numRuns: IS_LONG_RUN ? 20 : 2, seed: place.length * 7919 },
  ),
)

test('the site shows public tasks in full, holdouts by handle, and no internal note or local path', async () => {
  const { call, importFiles } = await openTestVault()
  const png = 'data:image/png;base64,iVBORw0KGgo='
  await call('suites.add', {
    path: suiteFolder({ 'give-up': { ...GIVE_UP, publicTitle: 'A failing tool' }, open: OPEN }),
  })
  const messages = [
    { role: 'user', content: [{ type: 'image_url', image_url: { url: png } }] },
    { role: 'assistant', content: '<script>five</script>' },
  ]
  await importFiles({
    'r.json': [
      { traceId: 'one', task: 'open', model: 'a', messages, patch: '+x', costUsd: 0.5, latencyMs: 1500 },
      { traceId: 'two', task: 'open', model: 'b', output: GIVE_UP.prompt },
    ],
  })
  await call('suites.score', { suite: 'suite' })
  await call('grades.save', { traceId: 'one', outcome: 'rejected', note: 'Miscounted.', forBuyer: true })
  await call('grades.save', { traceId: 'two', outcome: 'rejected', note: 'Internal remark' })
  const out = join(scratch(), 'site')
  expect(await call('suites.publish', { suite: 'suite', out })).toMatchObject({
    tasks: 1,
    traces: 2,
    holdouts: 1,
    withheld: ['two'],
  })
  expect(readFileSync(join(out, 'index.html'), 'utf8')).toMatch(/H-\w{8} \(A failing tool\)/)
  const page = readFileSync(join(out, 'tasks/1-open.html'), 'utf8')
  for (const text of [
    'suite/open@1',
    'holdfast replay --suite suite --task open',
    '$0.50',
    '1.5 s',
    'Not found in the answer',
    'Miscounted.',
    '<img src="../images/',
    '&#60;script&#62;five',
  ])
    expect(page).toContain(text)
  expect(Object.keys(await zipMembers(join(out, 'bundles/1-open-1.zip')))).toEqual(
    expect.arrayContaining([
      'prompts.json',
      'tool-log.json',
      'patch.diff',
      'ledger.json',
      expect.stringMatching(/^images\//),
    ]),
  )
  expect(await everythingIn(out)).not.toMatch(
    /give-up|dead service|inventory|Internal remark|holdfast-test-|https?:/,
  )

  await call('tasks.setSplit', { suite: 'suite', task: 'open', split: 'holdout' })
  await call('suites.publish', { suite: 'suite', out })
  expect(await everythingIn(out)).not.toMatch(/two and two|Miscounted/)
})

test('a public task that nearly is a holdout stops the site', async () => {
  const { call } = await openTestVault()
  await call('suites.add', {
    path: suiteFolder({ a: GIVE_UP, b: { ...OPEN, prompt: GIVE_UP.prompt.replace('morning', 'evening') } }),
  })
  const out = join(scratch(), 'site')
  await expect(call('suites.publish', { suite: 'suite', out })).rejects.toMatchObject({
    code: 'blocked',
    details: [{ task: 'a', place: { task: 'b' } }],
  })
  expect(existsSync(out)).toBe(false)
})

test('scan finds tasks in outside text by their words or their canary, through JSON escapes and across pieces', async () => {
  const { call } = await openTestVault()
  const marked = { prompt: 'Unseen words', canary: 'canary 5f2b9c41d7e8', checks: OPEN.checks }
  await call('suites.add', {
    path: suiteFolder({
      a: GIVE_UP,
      marked,
      safe: { ...marked, canary: undefined },
      open: { ...OPEN, prompt: 'How many legs have two spiders and one ant?' },
    }),
  })
  const path = scratch({
    'crawl/a.jsonl': JSON.stringify({ text: GIVE_UP.prompt.replaceAll(' ', '\n') }),
    'crawl/big.txt': `${'filler. '.repeat(2 ** 18).slice(0, -9)} CANARY-5F2B9C41D7E8 ${'more. '.repeat(2 ** 15)}`,
    'forum.html': '<p>How many legs have <b>two</b> spiders and one ant?</p>',
    'photo.bin': Buffer.of(0, 1, 2),
  })
  const { found, unread } = await call('suites.scan', { path })
  expect(found.map(({ task, split, secret }) => [task, split, secret]).sort()).toEqual([
    ['a', 'holdout', 'prompt'],
    ['marked', 'holdout', 'canary'],
    ['open', 'public', 'prompt'],
  ])
  expect(unread).toEqual([join(path, 'photo.bin')])
})

test('a task made public takes its traces with it, but not those of a question that it asked only as a holdout', async () => {
  const { call, importFiles } = await openTestVault()
  for (const [traceId, prompt] of [
    ['old', GIVE_UP.prompt],
    ['new', OPEN.prompt],
  ]) {
    await call('suites.add', { path: suiteFolder({ a: { ...OPEN, split: 'holdout', prompt } }) })
    await importFiles({ 'r.json': [{ traceId, task: 'a', model: 'm', prompt, output: 'four' }] })
  }
  await call('tasks.setSplit', { suite: 'suite', task: 'a', split: 'public' })
  const out = scratch()
  expect((await call('suites.publish', { suite: 'suite', out })).withheld).toEqual(['old'])
  expect(await everythingIn(out)).not.toContain('inventory')
})
