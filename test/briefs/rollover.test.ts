import { existsSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { nextVersion } from '#shared/model/next-version.ts'
import { editAndSign, soundRows } from '#test/briefs.ts'
import { briefedMonth, NEW_TASK, question } from '#test/month.ts'
import { scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'suite'
const folderOf = (...tasks) => suiteFolder({}, {}, { 'tasks.jsonl': tasks.join('\n') })

test('the next version follows the calendar or the last number', () => {
  const versions = ['1', '2026-12', '2026.09', 'v1.09-beta', 'pilot']
  expect(versions.map(nextVersion)).toEqual(['2', '2027-01', '2026.10', 'v1.10-beta', 'pilot-2'])
})

test('a rollover is all or nothing, and may keep what is unchanged and run only what is missing', async () => {
  const { call, db, at, issue, first, server, traces } = await briefedMonth()
  const kept = (await traces()).find(({ task }) => task === 'tide-table')
  await call('grades.save', { traceId: kept.traceId, outcome: 'accepted', note: 'Fine.' })
  const links = () => db.value('SELECT count(*) FROM links')
  const before = links()
  const retire = [{ task: 'lamp-oil', replacement: 'pilot-boats', publish: true }]
  const choices = { suite, folder: folderOf(NEW_TASK), retire, keepResults: true }
  const out = at('next.seal.json')
  const twin = (words) =>
    folderOf(
      question(
        'pilot-boats',
        `How many casks of oil does the northern lighthouse burn in a ${words}?`,
        'six',
      ),
    )
  for (const [changes, message] of [
    [{ version: '1' }, 'already sealed'],
    [{ retire: [...retire, { task: 'nowhere' }] }, 'no task "nowhere"'],
    [
      { retire: [...retire, { task: 'tide-table', replacement: 'pilot-boats' }] },
      'already replaces lamp-oil',
    ],
    [{ retire: [...retire, { task: 'pilot-boats' }] }, 'is retiring'],
    [{ folder: twin('summer') }, 'would give away the holdout pilot-boats'],
    [{ folder: twin('winter'), retire: [{ ...retire[0], publish: false }] }, 'the same prompt'],
    [{ folder: suiteFolder({}, { id: 'other' }, { 'tasks.jsonl': NEW_TASK }) }, 'holds the suite other'],
  ])
    await expect(call('rollover.apply', { ...choices, ...changes, out })).rejects.toThrow(message)
  const preview = await call('rollover.preview', choices)
  expect([links(), existsSync(out)]).toEqual([before, false])
  expect(preview).toMatchObject({
    ...{ from: '1', version: '2', added: ['pilot-boats'], changed: [] },
    retired: [{ task: 'lamp-oil', replacement: 'pilot-boats', published: true }],
    kept: { tasks: 4, traces: 12, graded: 1 },
    missing: { traces: 4, run: null },
  })

  expect(await call('rollover.apply', { ...choices, out })).toMatchObject({
    ...preview,
    seal: { out, tasks: 5 },
  })
  expect((await call('tasks.get', { suite, task: 'lamp-oil' })).packet).toMatchObject({
    split: 'public',
    retirementStatus: 'retired',
  })
  expect((await call('tasks.get', { suite, task: 'pilot-boats' })).packet.replaces).toBe('lamp-oil')
  expect((await call('traces.get', { traceId: kept.traceId })).grades).toMatchObject([{ note: 'Fine.' }])
  await issue('early')
  expect((await call('briefs.verify', { path: at('early'), seal: out })).problems).toEqual([])

  server.calls.length = 0
  await call('runs.execute', { run: (await call('rollover.planMissing', { suite, keepResults: true })).run })
  expect(
    server.calls.map(({ model, prompt, body }) => `${model} ${body.seed} ${prompt.slice(0, 5)}`).sort(),
  ).toEqual([...['large 1 Count', 'large 2 Count', 'small 1 Count', 'small 2 Count']])
  await expect(call('rollover.planMissing', { suite, keepResults: true })).rejects.toThrow(
    'No attempt is missing',
  )

  const next = await issue('next')
  for (const text of [
    '12 traces ran under the seal of version 1',
    '4 traces ran under the seal of version 2',
    '12 traces are kept from before it',
    "Of this brief's 4 tasks, 3 are shared",
  ])
    expect(next.markdown).toContain(text)
  // Its score rose from 75 to 100 only because its one failure retired.
  expect(next.markdown).toMatch(/\| local\/small \| 3 \| 100\.0 \| 100\.0 \| 0\.0 \|.*Not run again/)
  expect(next.markdown).not.toMatch(/under no seal|The version of/)
  for (const { task } of first.evidence.tasks.filter(({ split }) => split === 'holdout'))
    expect(JSON.stringify(next)).not.toContain(task)
  expect((await call('briefs.verify', { path: at('next'), brief: at('first') })).statement).toContain(
    "Last month's scores",
  )
  expect((await issue('anonymous', { anonymous: true })).markdown).not.toMatch(/Month on month|rolled over/)

  // Next month's folder still has the old task as it was written.
  const stale = folderOf(
    NEW_TASK,
    question('lamp-oil', 'How many casks of oil does the northern lighthouse burn in a winter?', 'seven'),
    question('tide-table', 'When does the tide turn?', 'noon'),
  )
  expect(await call('rollover.preview', { suite, folder: stale, keepResults: true })).toMatchObject({
    version: '3',
    changed: ['tide-table'],
    kept: { traces: 12, graded: 0 },
    missing: { traces: 4 },
  })
  writeFileSync(`${stale}/suite.yaml`, 'id: suite\nversion: 3\n')
  expect(await call('suites.add', { path: stale })).toMatchObject({ changed: 1, unchanged: 2 })
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('the months are compared by a paired test that verify recomputes, and a new version is flagged', async () => {
  const { call, db, importFiles } = await openTestVault()
  const folder = scratch()
  await importFiles({ 'r.json': soundRows() })
  await call('briefs.issue', { suite, out: `${folder}/first` })
  const rolled = await call('rollover.apply', { suite, retire: [{ task: 'ticket-number-11' }], out: folder })
  expect(rolled).toMatchObject({ version: '2', missing: null })
  // On tasks 0 to 10 it drops by 10, 12, … 30: a mean of 20, with a standard error of 2 and t(10) = 2.228.
  const again = soundRows({ modelVersion: '2027-01' })
    .filter(({ model }) => model === 'cheap')
    .map((row, index) => ({
      ...row,
      traceId: `again-${index}`,
      score: row.score - 10 - 2 * Math.floor(index / 3),
    }))
  await importFiles({ 'r.json': again })
  const { markdown } = await call('briefs.preview', { suite })
  expect(markdown).toContain(
    '**The version of cheap changed.** It answered as 2026-09 last month, and as 2027-01 since.',
  )
  expect(markdown).not.toContain('The version of dear')
  expect(markdown).toMatch(
    /\| cheap \(2027-01\) \| 11 \| [\d.]+ \| [\d.]+ \| -20\.0 \| -24\.5 to -15\.5 \| Worse \(corrected p < 0\.001\) \|/,
  )
  expect(markdown).toContain('**dear is the best choice')

  const problemsAfter = async (name, file, edit) => {
    await call('briefs.issue', { suite, out: `${folder}/${name}` })
    const verify = async () =>
      (await call('briefs.verify', { path: `${folder}/${name}`, brief: `${folder}/first` })).problems.join()
    expect(await verify()).toBe('')
    editAndSign(db, `${folder}/${name}`, file, edit)
    return verify()
  }
  expect(
    await problemsAfter('a', 'brief.md', (text) => text.replace(/(\| dear \|) [\d.]+/, '$1 99.0')),
  ).toContain('"Score out of 100" of dear')
  expect(
    await problemsAfter('b', 'evidence.json', (text) =>
      text.replace(/("scores":\[\[\[[\d.]+,3\],\[)[\d.]+/, '$199'),
    ),
  ).toContain("scores of cheap (2027-01) that its traces don't give")
})
