import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { issueBrief } from '#core/reports/briefs/issue.ts'
import { renderMarkdown } from '#core/reports/briefs/render-markdown.ts'
import { tableFault } from '#core/reports/briefs/results-table.ts'
import { adoptBrief, editAndSign, soundRows } from '#test/briefs.ts'
import { ROOT } from '#test/paths.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

// This file's own copy of the code stands for a later release. The built workers still write today's brief.
vi.mock('#core/reports/briefs/style.ts', async (original) => {
  const { STYLE } = await original()
  return { STYLE: STYLE.replace(/#[0-9a-f]{6}/, '#c0ffee') }
})
vi.mock('#core/reports/briefs/document/blocks.ts', async (original) => {
  const blocks = await original()
  return {
    ...blocks,
    heading: (text, level) => blocks.heading(text === 'Appendix' ? 'The details' : text, level),
  }
})

const RELEASED = [
  'brief-2',
  'brief-3',
  'brief-4',
  'challenge-1/brief',
  'vault-9/brief',
  'vault-15/brief',
  'vault-15/correction',
]

test('after a heading and a colour change, old and new briefs both verify', async () => {
  const { call, db, importFiles } = await openTestVault()
  await importFiles({ 'r.json': soundRows() })
  const before = await call('briefs.issue', { suite: 'suite', out: scratch() })
  const after = issueBrief(
    { vault: { db }, clock: () => new Date(), progress() {} },
    { suite: 'suite', out: scratch() },
  )
  const changes = ({ out }) => readFileSync(join(out, 'brief.html'), 'utf8').match(/#c0ffee|The details/g)
  expect([changes(before), changes(after)]).toEqual([null, ['#c0ffee', 'The details']])

  for (const path of [before.out, after.out, ...RELEASED.map((each) => join(ROOT, 'test/released', each))])
    expect(await call('briefs.verify', { path }), path).toMatchObject({ problems: [], recomputed: true })
})

test('verifying says what the signature alone covers, and shows its own table whatever the prose says', async () => {
  const { call, db, importFiles } = await openTestVault()
  await importFiles({ 'r.json': soundRows() })
  const { out } = await call('briefs.issue', { suite: 'suite', out: scratch() })
  editAndSign(db, out, 'brief.md', (text) =>
    text.replace('cheap is the first choice', 'weak is the first choice'),
  )
  const { statement, results } = await call('briefs.verify', { path: out })
  expect(statement).toContain('covered by the signature alone')
  expect(results).toMatchObject({ format: 4, status: 'Controlled', choice: 'cheap' })
  expect(results.rows.map((row) => [row[0], row.at(-1)])).toContainEqual(['weak', 'Not ready'])
})

test.each(RELEASED)(
  'a false figure in %s fails, in its table or its evidence, however well it is signed',
  async (released) => {
    const { call, db } = await openTestVault()
    const problemsAfter = async (name, from, to) => {
      const path = adoptBrief(db, released)
      if (name) editAndSign(db, path, name, (text) => text.replace(from, to))
      return (await call('briefs.verify', { path })).problems.join()
    }
    expect(await problemsAfter()).toBe('')
    expect(await problemsAfter('brief.md', /^(\| [^|]+ \|(?: \d=? \|)?) \d+\.\d/m, '$1 12.3')).toMatch(
      /"Score[^"]*" of .*: it says "12\.3"/,
    )
    expect(
      await problemsAfter('brief.md', /(No verdict|Not ready|pilot|Recommended)[^|\n]* \|\n/, 'Best |\n'),
    ).toContain('"Verdict" of')
    expect(
      await problemsAfter('evidence.json', /"passRate": [\d.]+(?=,\s+"passInterval)/, '"passRate": 12.3'),
    ).toContain('passRate as 12.3')
    expect(await problemsAfter('evidence.json', /"score":\d[\d.]*/g, '"score":12.3')).not.toBe('')
    expect(await problemsAfter('evidence.json', /"format": \d/, '"format": 1')).toContain('there is none')
  },
)

test("a model's name survives the table, whatever it holds", () => {
  const name = fc.string({
    unit: fc.constantFrom(...'|\\ *_`<$#+-.:1a\n\u202e', '://', 'www.', '&lt;'),
    maxLength: 8,
  })
  fc.assert(
    fc.property(name, (model) => {
      const table = { headers: ['Model', 'Score:'], rows: [[model, '<$0.0001']] }
      const markdown = renderMarkdown({ blocks: [{ kind: 'table', ...table }] }, null)
      expect(tableFault(markdown, table)).toBeUndefined()
      expect(tableFault(markdown, { ...table, rows: [[`${model}x`, '<$0.0001']] })).toContain('"Model" of')
    }),
    { numRuns: 2000 },
  )
})
