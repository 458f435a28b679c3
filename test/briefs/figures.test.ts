import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { spokenFingerprint } from '#shared/model/fingerprint.ts'
import { editAndSign, soundRows } from '#test/briefs.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { vaultOf } from '#test/team.ts'
import { openTestVault } from '#test/vault.ts'

async function vaultWith(rows = soundRows(), ports = {}) {
  const vault = await openTestVault(ports)
  await vault.importFiles({ 'r.json': rows })
  async function issue(options = {}) {
    const issued = await vault.call('briefs.issue', { suite: 'suite', out: scratch(), ...options })
    const read = (name) => readFileSync(join(issued.out, name), 'utf8')
    return { ...issued, read, markdown: read('brief.md'), evidence: () => JSON.parse(read('evidence.json')) }
  }
  return { ...vault, issue, verify: (path, more = {}) => vault.call('briefs.verify', { path, ...more }) }
}

test.skipIf(LACKS_REAL_TRACES)('the brief of SWE-bench Pro says only what its runs support', async () => {
  const { call } = await openTestVault()
  await call('imports.run', { suite: 'pro', paths: [join(REAL_TRACES, 'swebench-results/pro')] })
  const { out } = await call('briefs.issue', { suite: 'pro', out: scratch() })
  const brief = readFileSync(join(out, 'brief.md'), 'utf8').replace(/(-250-turns)?-10132025/g, '')
  expect(brief).toMatch(
    /^\| claude-45sonnet \| claude-4sonnet \| 562 \| 59 to 47 \|.*Can't be told apart \(corrected p = 0\.285\)/m,
  )
  expect(brief).toMatch(
    /^\| claude-45sonnet \| gpt-5 \| 729 \|.*\| \+7\.4 \(3\.9 to 10\.9\) \| claude-45sonnet is better \(corrected p < 0\.001\)/m,
  )
  expect(brief).toContain('The models were set different tasks')
  expect(await call('briefs.verify', { path: out })).toMatchObject({ problems: [], recomputed: true })
})

test('the controls decide the status, and a scripted baseline keeps it at Prototype and is never chosen over a model', async () => {
  const { issue, importFiles, call } = await vaultWith()
  const grades = [
    'dear-0,A,accepted',
    'dear-0,B,accepted',
    'dear-1,A,partial',
    'dear-1,B,rejected',
    'dear-2,A,partial',
  ]
  const file = join(scratch({ 'g.csv': ['traceId,reviewer,outcome', ...grades].join('\n') }), 'g.csv')
  await call('grades.import', { suite: 'suite', file })
  const sound = await issue()
  expect(sound.markdown).toMatch(
    /3 traces graded, by A and B.*50\.0% of comparisons, over 2 traces.*0\.400 \(nominal\)/s,
  )
  expect(sound.status).toBe('Controlled')
  expect(sound.markdown).toContain('cheap is the first choice, and is worth a pilot')
  expect(sound.markdown).not.toContain('Since the last brief')

  const scripted = soundRows({ model: 'scripted/best', score: 100, modelVersion: null }).slice(0, 36)
  await importFiles({ 's.json': scripted.map(({ traceId: _, ...row }) => row) })
  const { status, markdown } = await issue()
  expect(status).toBe('Prototype')
  expect(markdown).toContain('cheap is the first choice, and is worth a pilot')
  for (const text of [
    'since 2 of the controls',
    '| Real results | **Not met** | 36 of 144 counted traces are scripted',
    "| Provenance | **Not met** | 36 traces do not record the model's version.",
    'The status went from Controlled to Prototype.',
    'The number of traces went from 108 to 144.',
    '| scripted/best | Not in it | 100.0 |',
  ])
    expect(markdown).toContain(text)
})

test('a wrong figure fails even when it is properly signed, and is named', async () => {
  const { issue, verify, db } = await vaultWith()
  const { out } = await issue()
  const problemAfter = async (name, from, to) => {
    const copy = scratch()
    cpSync(out, copy, { recursive: true })
    editAndSign(db, copy, name, (text) => text.replace(from, to))
    return (await verify(copy)).problems.join()
  }
  expect(await problemAfter('brief.md', /(\| weak \|) [\d.]+/, '$1 90.0')).toMatch(
    /brief\.md, line \d+, "Score out of 100" of weak: it says "90\.0", but the evidence gives "4\d\.\d"/,
  )
  expect(await problemAfter('brief.md', '| Not ready |', '| Recommended |')).toContain('"Verdict" of weak')
  expect(await problemAfter('brief.md', /\| weak \| .*\n/, '')).toContain('lacks the row of weak')
  expect(await problemAfter('brief.md', /\| weak( \| .*\n)/, '$&best$1')).toContain(
    'a row that the evidence does not give',
  )
  expect(await problemAfter('brief.md', /\| Model \| Score .*\n.*\n/, '$&\n$&')).toContain('a second table')
  expect(await problemAfter('brief.md', '| Model | Score', '| Model | Marks')).toContain(
    'does not begin with its table',
  )
  expect(await problemAfter('evidence.json', '"choice": "cheap"', '"choice": "dear"')).toContain(
    'choice as "dear"',
  )
  expect(await problemAfter('evidence.json', '"verdict": "not-ready"', '"verdict": "pilot"')).toContain(
    'models.2.verdict',
  )
  expect(await problemAfter('evidence.json', /"passed": \d+,/, '')).toContain('passed as nothing')
  expect(await problemAfter('evidence.json', /"score":\d+/, '"score":0')).toMatch(/^brief\.md, line/)
  expect(await problemAfter('evidence.json', '"lacks":[]', '"lacks":["source"]')).toContain(
    'controls.provenance as true',
  )
  expect(await problemAfter('evidence.json', /"passed": \d+/, '"passed": 99')).toContain(
    'leaderboard.models.0.passed as 99',
  )
  expect(await problemAfter('evidence.json', /"score":\d+/, '"score":"high"')).toContain(
    "can't be read: traces.0.score",
  )
  expect(await problemAfter('evidence.json', '"format": 4', '"format": 1')).toContain('there is none')
  expect(await problemAfter('evidence.json', '"format": 4', '"format": 3')).toContain('is of another')
  expect(await problemAfter('evidence.json', '"format": 4', '"format": 5')).toContain('a newer Holdfast')
})

test("a holdout's handle and digests are fresh, its cost, time and seed are blurred, and only the vault opens them", async () => {
  const { issue, call } = await vaultWith()
  const [first, second] = [(await issue()).evidence(), (await issue()).evidence()]
  const of = (split) => first.traces.filter((trace) => trace.split === split && trace.model === 'dear')
  const values = (split, field) => [...new Set(of(split).map((trace) => trace[field]))].sort()
  expect(['costUsd', 'latencyMs', 'runSeed'].map((field) => values('holdout', field))).toEqual([
    [0.21],
    [4300, 4400],
    [1, 2, 3],
  ])
  expect(values('public', 'costUsd')).toEqual([0.21345])
  const [{ task: handle, digest }] = of('holdout')
  expect([handle, digest].filter((name) => JSON.stringify(second).includes(name))).toEqual([])

  const lookUp = (name, number = 1) => call('briefs.lookUp', { suite: 'suite', number, name })
  const { traceId, salt, content } = await lookUp(digest)
  expect([content.length > 0, sha256(`${salt} ${content}`)]).toEqual([true, digest])
  expect(await lookUp(handle)).toEqual({ task: soundRows().find((row) => row.traceId === traceId).task })
  await expect(lookUp(handle, 2)).rejects.toMatchObject({ code: 'not-found' })
})

test("the author's prose is kept, stays text, and meets the gate, as do the labels", async () => {
  const hostile = '<img src=x onerror=alert(1)> | ![a](b)\n## Appendix\n```holdfast-brief-1\n\u202e\ud800'
  const { issue, call, verify } = await vaultWith([
    ...soundRows({ provider: 'ticket-number-9', class: hostile.slice(0, 38) }),
    { task: 'ticket-number-0', split: 'public', model: '</svg><script>', score: 5, costUsd: 0 },
  ])
  const draft = {
    ...(await call('briefs.draft', { suite: 'suite' })),
    summary: hostile,
    contact: 'lab@example.com',
  }
  await call('briefs.saveDraft', { suite: 'suite', draft })
  const { out, markdown, read } = await issue()
  expect(markdown).toContain('\nlab@example.com\n')
  expect(markdown.match(/^## Appendix/gm)).toHaveLength(1)
  for (const name of ['brief.html', 'scores.svg', 'cost.svg'])
    expect(read(name)).not.toMatch(/<img|<script|\u202e/)
  expect(read('brief.html')).toContain('&#60;img src=x')
  expect(filesHolding(out, ['ticket-number-9'])).toEqual([])
  expect(await verify(out)).toMatchObject({ problems: [], recomputed: true })
  await expect(issue({ draft: { limits: 'Nobody solved ticket number 9.' } })).rejects.toMatchObject({
    code: 'blocked',
    details: [{ task: 'ticket-number-9', place: { kind: 'brief', field: 'Further limits' } }],
  })
})

test('the anonymous form names no client, bands the volumes, ships no evidence, and replaces a named one whole', async () => {
  const rows = soundRows({ domain: 'Zephyr billing' }).map((row) => ({
    ...row,
    model: row.model.replace('weak', 'zephyr-ft'),
  }))
  const { issue, verify, call } = await vaultWith(rows)
  await call('grades.save', {
    traceId: 'dear-0',
    outcome: 'partial',
    note: 'Their desk is slow.',
    forBuyer: true,
  })
  const { out } = await issue({ draft: { client: 'Zéphyr Ltd', summary: 'Their desk is slow.' } })
  const { markdown } = await issue({ out, anonymous: true, draft: { client: 'Zéphyr Ltd' } })
  expect(readdirSync(out)).not.toContain('evidence.json')
  expect(filesHolding(out, ['ephyr', 'Their desk', 'ticket-number', 'billing'])).toEqual([])
  expect(markdown).toContain(
    '100–249 traces (a trace is the record of one attempt) of 3 models on 10–24 tasks',
  )
  expect(markdown).toContain('| Private model 1 |')
  expect(markdown.split('```')[0].replace(/SHA256:\S+|on \S+ \S+ UTC/g, '')).not.toMatch(
    /(?<![\d.–-])\b(108|36|12)\b(?![.\d–])/,
  )
  expect(await verify(out)).toMatchObject({
    ok: true,
    recomputed: false,
    statement: expect.stringContaining('no evidence'),
  })
})

test('a second reviewer countersigns a brief that verifies, and that signature fits no other', async () => {
  const { issue, verify, call } = await vaultWith()
  const second = await vaultOf('Second reviewer')
  await call('team.enrol', { file: await second.identity(), fingerprint: second.fingerprint })
  const { out: path, markdown } = await issue({ draft: { countersigner: 'second reviewer' } })
  expect(markdown).toContain(second.fingerprint)
  expect((await verify(path)).statement).toContain('has not countersigned')
  expect((await verify(path, { countersigner: second.fingerprint })).ok).toBe(false)
  await expect(call('briefs.countersign', { path })).rejects.toThrow('You signed this brief')
  await expect(second.call('briefs.countersign', { path, signer: 'other' })).rejects.toMatchObject({
    code: 'blocked',
  })

  const { file } = await second.call('briefs.countersign', { path })
  expect(await verify(path, { countersigner: second.fingerprint })).toMatchObject({
    ok: true,
    countersigners: [second.fingerprint],
  })
  expect((await verify(path, { countersigner: spokenFingerprint(second.fingerprint) })).ok).toBe(true)
  await expect(issue({ out: path })).rejects.toThrow('holds a countersigned brief')
  const { out: other } = await issue()
  cpSync(file, file.replace(path, other))
  expect((await verify(other)).problems).toEqual([expect.stringContaining('not an intact countersignature')])
})

test('the PDF is printed from the HTML and signed with it, and the vault writes an issued brief out again', async () => {
  const printPdf = async (html) => {
    if (html.includes('Out of paper')) throw new Error('Out of paper')
    return Buffer.concat([Buffer.of(0xff, 0), Buffer.from(html)])
  }
  const { issue, verify, call } = await vaultWith(soundRows(), { printPdf })
  const never = join(scratch(), 'never')
  await expect(issue({ out: never, pdf: true, draft: { summary: 'Out of paper' } })).rejects.toThrow(
    'Out of paper',
  )
  expect(existsSync(never)).toBe(false)
  const { out, read, files, chainHead } = await issue({ pdf: true, draft: { client: 'Support desk' } })
  expect(read('brief.pdf').slice(2)).toBe(read('brief.html'))
  expect(read('brief.html')).not.toContain(chainHead)
  expect(await call('briefs.list', { suite: 'suite' })).toMatchObject([
    { number: 1, status: 'Controlled', client: 'Support desk' },
  ])

  const again = await call('briefs.export', { suite: 'suite', number: 1, out: scratch() })
  expect(again.files).toEqual(files)
  expect((await verify(again.out)).ok).toBe(true)
  expect((await call('vault.check', {})).problems).toEqual([])
  writeFileSync(join(out, 'brief.pdf'), 'Buy weak')
  expect((await verify(out)).problems).toEqual(['brief.pdf was changed after signing.'])
})

test("a holdout's trace id is stopped, an anonymous brief's client stays hidden later, and a stranger's brief.md is kept", async () => {
  const rows = soundRows().map((row) => ({
    ...row,
    traceId: `response-${row.traceId}-end`,
    model: row.model.replace('weak', '北风模型'),
  }))
  const { issue } = await vaultWith(rows)
  const { traceId } = rows.find(({ split }) => split === 'holdout')
  await expect(issue({ draft: { summary: `See ${traceId}.` } })).rejects.toThrow("Remove the trace's id")
  await issue({ anonymous: true, draft: { client: '北风' } })
  expect((await issue({ anonymous: true, draft: { client: '' } })).markdown).not.toContain('北风')
  await expect(issue({ out: scratch({ 'brief.md': 'My own notes' }) })).rejects.toThrow('such as brief.md')
})
