import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import Markdown from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { expect, test } from 'vitest'
import { quotation, table } from '#core/lib/markup/markdown.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

const PROMPT = 'Reconcile the March ledger against the bank export and name the duplicated invoice.'
const OUTPUT = 'The duplicated invoice is the one that was entered on the ninth by the night shift.'
const ROWS = [
  {
    traceId: 'secret-trace',
    task: 'reconcile-march',
    model: 'a',
    score: 100,
    prompt: PROMPT,
    output: OUTPUT,
    domain: 'Reconcile March',
  },
  {
    traceId: 'open-trace',
    task: 'add-numbers',
    model: 'a',
    score: 20,
    split: 'public',
    prompt: 'Add two and two.',
    reviewerNote: 'Imported remark',
  },
]

async function suiteWithHoldout() {
  const vault = await openTestVault()
  await vault.importFiles({ 'r.json': ROWS })
  const out = join(scratch(), 'brief')
  return { ...vault, out, issue: () => vault.call('briefs.issue', { suite: 'suite', out }) }
}

test("a brief has the buyer's notes and the chain's head, and nothing of a holdout or an internal note", async () => {
  const { call, issue, out, db } = await suiteWithHoldout()
  await call('grades.save', {
    traceId: 'secret-trace',
    outcome: 'partial',
    note: 'Withdrawn remark',
    forBuyer: true,
  })
  await call('grades.save', {
    traceId: 'secret-trace',
    outcome: 'accepted',
    note: 'Careful work.',
    forBuyer: true,
  })
  await call('grades.save', { traceId: 'open-trace', outcome: 'rejected', note: 'Internal remark' })
  const { chainHead } = await issue()
  const brief = readFileSync(join(out, 'brief.md'), 'utf8')
  for (const text of ['> Careful work.', '| a | 50.0% |', `chain-head ${chainHead}`])
    expect(brief).toContain(text)
  expect(db.get('SELECT 1 FROM links WHERE chain = 0 AND hash = unhex(?)', chainHead)).toBeDefined()
  expect(filesHolding(out, ['econcile', 'secret-trace', 'duplicated', 'remark'])).toEqual([])
})

test.each([
  ['prompt', 'open-trace', PROMPT.slice(10).toUpperCase()],
  ['output', 'secret-trace', `It said "${OUTPUT.slice(15)}"`],
  ['name', 'open-trace', 'Harder than reconcile_march.'],
])("a note that quotes a holdout's %s stops the brief and says where", async (secret, traceId, note) => {
  const { call, issue, out } = await suiteWithHoldout()
  await call('grades.save', { traceId, outcome: 'partial', note, forBuyer: true })
  await expect(issue()).rejects.toMatchObject({
    code: 'blocked',
    details: [{ secret, task: 'reconcile-march', place: { kind: 'note', traceId } }],
  })
  expect(existsSync(out)).toBe(false)
})

test('any change to any file fails verification, as does another signer', async () => {
  const { call, issue, out } = await suiteWithHoldout()
  const { files, fingerprint } = await issue()
  expect(await call('briefs.verify', { path: out })).toMatchObject({ ok: true, signerConfirmed: false })
  expect(await call('briefs.verify', { path: out, signer: fingerprint })).toMatchObject({
    ok: true,
    signerConfirmed: true,
  })
  expect(await call('briefs.verify', { path: out, signer: 'SHA256:other' })).toMatchObject({ ok: false })
  const verifiesAfter = async (change) => {
    const path = scratch()
    cpSync(out, path, { recursive: true })
    change(path)
    return (await call('briefs.verify', { path })).ok
  }
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...files),
      fc.nat(),
      fc.integer({ min: 1, max: 255 }),
      async (name, at, bits) => {
        const bytes = readFileSync(join(out, name))
        bytes[at % bytes.length] ^= bits
        return !(await verifiesAfter((path) => writeFileSync(join(path, name), bytes)))
      },
    ),
  )
  for (const name of files) {
    expect(await verifiesAfter((path) => rmSync(join(path, name)))).toBe(false)
    expect(await verifiesAfter((path) => writeFileSync(join(path, name), '\n', { flag: 'a' }))).toBe(false)
  }
  expect(await verifiesAfter((path) => writeFileSync(join(path, 'addendum.md'), 'Buy b'))).toBe(false)
  expect(await verifiesAfter((path) => writeFileSync(join(path, '.DS_Store'), ''))).toBe(true)
})

test("users' text stays text in markdown", async () => {
  const pieces = [
    '<b>',
    '![x](http://e.test/x)',
    'http://e.test',
    '|',
    '`',
    '```',
    '*',
    '_',
    '# ',
    '- ',
    '1. ',
    '---',
    '===',
    '\\',
    '&lt;',
    '~~',
    '>',
    '\n',
    ' ',
    'a',
  ]
  const tagsOf = (markdown) =>
    renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, markdown))
      // Some viewers make a link of an address that is spelt out, which hides nothing.
      .replace(/<a href="[^"]*">http:/g, '')
      .match(/(?<=<)\w+/g)
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 }), (text) => {
      expect(tagsOf(quotation(text)).filter((tag) => !['blockquote', 'p', 'br'].includes(tag))).toEqual([])
      expect(tagsOf(table(['A'], [[text]]))).toEqual(['table', 'thead', 'tr', 'th', 'tbody', 'tr', 'td'])
    }),
    { numRuns: 400 },
  )
})
