import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { publicBenchmarkOf } from '#core/benchmark/tasks/public-benchmarks.ts'
import { editAndSign, soundRows } from '#test/briefs.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

async function vaultWith(rows, ports = {}) {
  const vault = await openTestVault(ports)
  await vault.importFiles({ 'r.json': rows })
  async function issue(options = {}) {
    const issued = await vault.call('briefs.issue', { suite: 'suite', out: scratch(), ...options })
    const read = (name) => readFileSync(join(issued.out, name), 'utf8')
    const markdown = read('brief.md')
    const firstPage = markdown.split(
      /^## (?:Cost against|Where each|How they|What reviewers|Examples|Appendix)/m,
    )[0]
    return { ...issued, read, markdown, firstPage }
  }
  return { ...vault, issue }
}

/** Each model passes its first so many of 40 tasks. */
function passing(models, more = () => ({})) {
  return Object.entries(models).flatMap(([model, [passes, costUsd]]) =>
    Array.from({ length: 40 }, (_, at) => ({
      ...{ traceId: `${model}-${at}`, task: `ticket-number-${at}`, model, passed: at < passes, costUsd },
      ...more(at, model),
    })),
  )
}

test.each([
  [
    { a: [38, 0.19], b: [20, 0.01] },
    'Choose a.',
    'It finished 95% of the tasks, at $0.20 for each. It is clearly ahead of b.',
    'Sure.',
  ],
  [
    { a: [38, 0.19], b: [37, 0.01] },
    "b and a can't be told apart, and b costs less.",
    'b is the first choice',
    'Sure of the verdict, and not sure which model is best.',
  ],
  [
    { a: [33, 0.19], b: [31, 0.01] },
    "a and b can't be told apart, and b costs less.",
    'b finished 78% of the tasks',
    'Only fairly sure of the verdict, and not sure which model is best.',
  ],
  [
    { a: [28], b: [8] },
    'a is the best choice, and is worth a pilot before you commit.',
    'record no cost or time',
    'Only fairly sure, since more tasks could lower its verdict.',
  ],
  [
    { a: [12], b: [2] },
    'Buy none of these for unsupervised work yet.',
    'A pilot needs at least 60% finished.',
    'Sure.',
  ],
])('page one answers for %j', async (models, headline, support, sureness) => {
  const { issue, call } = await vaultWith(passing(models))
  const { firstPage, markdown, out } = await issue()
  for (const text of [
    `> **${headline}**`,
    support,
    `\n**${sureness}**`,
    'What would change it',
    '## What goes wrong',
  ])
    expect(firstPage).toContain(text)
  expect(markdown.split('```')[0]).not.toMatch(
    /adopt|\de-\d|createdAt|runSeed|modelVersion|pass@|missing runs|\bNaN\b|undefined|null/,
  )
  for (const [table] of markdown.matchAll(/(?:^\|.*\n)+/gm)) {
    const [headers, , ...rows] = table
      .trim()
      .split('\n')
      .map((line) => line.slice(2, -2).split(' | '))
    expect(headers.filter((_, column) => rows.every((row) => row[column] === '–'))).toEqual([])
  }
  expect(markdown).not.toMatch(/^(#+) .*\n\n\1 /m)
  expect(await call('briefs.verify', { path: out })).toMatchObject({ problems: [], recomputed: true })
})

test('where nothing says what a pass is, page one goes by the score and calls no task finished', async () => {
  const { issue } = await vaultWith(
    passing({ a: [0, 0.2] }, (at) => ({ passed: undefined, score: 85 + (at % 7) })),
  )
  const { firstPage } = await issue()
  expect(firstPage).toMatch(/Choose a\..*It scored 87\.9 out of 100 on the tasks, at \$0\.20 for each/s)
  expect(firstPage).not.toContain('finish')
})

test("the author's next step replaces ours, and their names and volume are used, with exact identities in the method", async () => {
  const { issue, call, db } = await vaultWith(passing({ 'lab/a-2026': [38, 0.19], b: [20, 0.01] }))
  const draft = {
    nextStep: 'Sign in May.\n\nThen retest.',
    question: 'Who answers tickets?',
    names: { 'lab/a-2026': 'Alpha' },
    volume: 10_000,
  }
  const { firstPage, markdown, out } = await issue({ draft })
  expect(firstPage).toMatch(
    /Who answers tickets\?.*Choose Alpha\..*next step\n\nSign in May\.\n\nThen retest\.\n/s,
  )
  expect(firstPage).not.toMatch(/Confirm|lab\/a-2026/)
  expect(markdown).toContain('| Alpha | lab/a-2026 |')
  expect(markdown).toContain('| $1,900 | about 500 |')
  expect((await call('briefs.verify', { path: out })).results.rows[0][0]).toBe('Alpha (lab/a-2026)')
  await expect(issue({ draft: { names: { b: ' Lab/A-2026' } } })).rejects.toThrow(
    'Two models would be called',
  )
  editAndSign(db, out, 'evidence.json', (text) => text.replace('"shownAs": "Alpha"', '"shownAs": "b"'))
  expect((await call('briefs.verify', { path: out })).problems.join()).toContain('two are called "b"')
})

const PATCH = '--- a/refund.js\n+++ b/refund.js\n@@ -1 +1 @@\n-return total\n+return total - fee\n'
const withContent = (at, model) => ({
  split: at === 0 || at === 39 ? 'public' : 'holdout',
  domain: at < 20 ? 'billing' : at < 37 ? 'returns' : 'rare',
  patch: at === 39 && model === 'a' ? PATCH : undefined,
  output: `Answer ${at} by ${model}`,
})

test('the brief says how models fail, what reviewers made of passes, and shows examples of public tasks alone', async () => {
  const { issue, call } = await vaultWith(passing({ a: [30], b: [8] }, withContent))
  const grade = (traceId, outcome, more) => call('grades.save', { traceId, outcome, forBuyer: true, ...more })
  await grade('a-39', 'rejected', { failureReason: 'Ignored an instruction', note: 'It took the fee twice.' })
  await grade('a-35', 'rejected', { failureReason: 'Ignored an instruction', note: 'It skipped a step.' })
  await grade('a-1', 'partial', { note: 'Right by luck.' })
  await grade('a-2', 'accepted')
  const { markdown, firstPage, warnings, out } = await issue({
    draft: { examples: ['a-39', 'a-5', 'nobody'] },
  })
  expect(firstPage).toContain('a was marked down for "Ignored an instruction" in 50% of 4 reviewed attempts.')
  expect(firstPage).toContain(
    'a is weakest on returns tasks, where it scores 59, against 100 on billing tasks.',
  )
  expect(markdown).not.toContain('| rare |')
  expect(markdown).toMatch(
    /## How they fail.*It skipped a step.*## What reviewers.*\| a \| 2 of 30 \| 50% \| 0% \| 50% \| 0% \|.*Right by luck.*## Examples.*a did not finish it.*took the fee twice.*```diff\n.*\+return total - fee/s,
  )
  expect(warnings).toEqual([
    expect.stringContaining('Its task is a holdout'),
    expect.stringContaining('not among'),
  ])
  expect(filesHolding(out, ['Answer 5', 'ticket-number-5'])).toEqual([])
})

test('an example is stopped where it quotes a holdout, and left out where its task copies one', async () => {
  const secret = 'Work out which of the northern depots sent the duplicated invoice in March.'
  const changes = {
    0: { output: `I recall this: ${secret}` },
    5: { prompt: secret },
    6: { prompt: 'Count the red crates on the quay, and say who owns the most of them.' },
  }
  changes[39] = changes[6]
  const { issue, call } = await vaultWith(
    passing({ a: [30] }, (at, model) => ({ ...withContent(at, model), ...changes[at] })),
  )
  await expect(issue({ draft: { examples: ['a-0'] } })).rejects.toMatchObject({
    details: [{ task: 'ticket-number-5' }],
  })
  const { out, warnings } = await issue({ draft: { examples: ['a-39'] } })
  expect([warnings, filesHolding(out, ['red crates'])]).toEqual([[expect.stringContaining('is a copy')], []])
  const leakage = (await call('controls.read', { suite: 'suite' })).controls.find(
    ({ name }) => name === 'leakage',
  )
  expect(leakage).toMatchObject({ met: false, culprits: [{ ids: ['ticket-number-6'] }] })
})

test("an owner's edition names the tasks, is confidential and an exposure, and still guards other suites", async () => {
  const { issue, call } = await vaultWith(passing({ a: [30], b: [8] }, withContent))
  const other = 'Reconcile the quarterly statement of the eastern warehouse with its bank export.'
  await call('imports.run', {
    suite: 'other',
    paths: [scratch({ 'o.json': [{ task: 't', model: 'a', passed: true, prompt: other }] })],
  })
  const exposed = async () =>
    (await call('holdouts.exposures', { suite: 'suite' })).filter(({ recipient }) => recipient === 'Acme')
  await expect(issue({ owner: 'Acme', draft: { summary: other } })).rejects.toMatchObject({ code: 'blocked' })
  await expect(issue({ owner: 'Acme', anonymous: true })).rejects.toThrow("can't be anonymous")
  expect(await exposed()).toEqual([])
  const { markdown, read, out, number } = await issue({ owner: 'Acme', draft: { examples: ['a-5'] } })
  expect(markdown).toMatch(
    /\*\*Confidential\.\*\* This edition is for Acme.*Answer 5 by a.*\| ticket-number-9 \| \*\*Finished\*\* \| No \|/s,
  )
  expect(read('brief.html')).toMatch(/@top-center \{ content: "Confidential/)
  expect(await exposed()).toHaveLength(38)
  expect(await call('briefs.verify', { path: out })).toMatchObject({ problems: [], recomputed: true })
  await call('briefs.export', { suite: 'suite', number, out: scratch() })
  expect((await exposed())[0].count).toBe(2)
  const buyers = await issue({ draft: { client: 'Acme' } })
  await expect(issue({ owner: 'Acme', out: buyers.out })).rejects.toThrow('needs a new folder')
  expect(filesHolding(buyers.out, ['Confidential', 'ticket-number-9'])).toEqual([])
  const preview = await call('briefs.preview', { suite: 'suite', owner: 'Other', draft: { client: 'Acme' } })
  expect(preview.markdown).not.toContain('Acme')
  expect(await call('tasks.get', { suite: 'suite', task: 'ticket-number-9' })).toMatchObject({ masked: true })
})

test('page one praises no price of a model that is not ready, and rests on the score where no pass is defined', async () => {
  const close = await (await vaultWith(passing({ a: [26, 0.2], b: [23, 0.01] }))).issue()
  expect(close.firstPage).toContain("> **a and b can't be told apart.**")
  const scoring = (middle) =>
    Array.from({ length: 20 }, (_, at) => ({ task: `t${at}`, model: 'a', score: middle + (at % 2 ? 7 : -7) }))
  const [near, clear] = [await vaultWith(scoring(58)), await vaultWith(scoring(92))]
  expect((await near.issue()).firstPage).toContain('**Only fairly sure, since more tasks could lift it')
  expect((await clear.issue()).firstPage).toContain('**Sure.**')
  expect((await near.issue({ anonymous: true })).markdown).not.toContain('hold no transcripts')
})

test("a client's folder and history are their own", async () => {
  const { issue, call } = await vaultWith(soundRows())
  const first = await issue({ draft: { client: 'Acme Ltd' } })
  await expect(issue({ out: first.out, draft: { client: 'Borealis Bank' } })).rejects.toThrow(
    /holds a brief for Acme Ltd.*brief-borealis-bank/,
  )
  await expect(issue({ out: first.out })).rejects.toThrow('holds a brief for Acme Ltd')
  const second = await issue({ draft: { client: 'Borealis Bank' } })
  expect(second.markdown).not.toContain('Since the last brief')
  expect(JSON.parse(second.read('evidence.json')).previous).toBeNull()
  await expect(
    call('briefs.export', { suite: 'suite', number: second.number, out: first.out }),
  ).rejects.toThrow('for Acme Ltd')
  expect(first.read('brief.md')).toBe(first.markdown)
  expect((await issue({ out: first.out, draft: { client: 'ACME  ltd' } })).markdown).toContain(
    '## Since the last brief',
  )
})

test('a PDF is made where it can be, and the brief is signed without one where it cannot', async () => {
  const { issue } = await vaultWith(soundRows(), { printPdf: () => Promise.reject(new Error('No browser.')) })
  const { out, warnings } = await issue({ pdf: 'if-possible' })
  expect([existsSync(join(out, 'brief.pdf')), warnings]).toEqual([false, ['There is no PDF. No browser.']])
})

test('a lab with no public task and no stated retirement status is Controlled by a random sample of reviews', async () => {
  const rows = soundRows({ split: 'holdout', reviewerNote: undefined, retirementStatus: undefined })
  const { issue, call } = await vaultWith(rows)
  expect((await issue()).status).toBe('Prototype')
  const queue = await call('queues.create', { suite: 'suite', name: 'Sample', limit: 30 })
  await call('holdouts.reveal', { suite: 'suite' })
  for (const { id } of (await call('queues.open', { queue: queue.id })).items)
    await call('queues.grade', { item: id, outcome: 'accepted' })
  const { status, markdown } = await issue()
  expect([status, markdown]).toEqual([
    'Controlled',
    expect.stringContaining('| Freshness | Does not apply |'),
  ])
})

test("a public benchmark's results count, are not Met for leakage, and page one says that models may have seen them", async () => {
  const { issue } = await vaultWith(passing({ a: [38] }, (at) => ({ task: `django__django-${11_000 + at}` })))
  const { firstPage, markdown } = await issue()
  expect(firstPage).toMatch(
    /Choose a\..*from SWE-bench, which anyone can read: the models may have seen them/s,
  )
  expect(markdown).toContain('| Leakage | **Not met** |')
  const ids = ['acme__shop-12', 'sympy__sympy-20590', 'gsm8k/3', 'gsm8k-of-ours/3', 'tau2-retail/7']
  expect(ids.map((id) => publicBenchmarkOf(id) !== undefined)).toEqual([false, true, true, false, true])
})
