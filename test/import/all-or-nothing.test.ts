import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commandLine } from '#test/command.ts'
import { scratch } from '#test/scratch.ts'
import { csvOfRows, openTestVault } from '#test/vault.ts'

const rowCounts = (db) =>
  ['traces', 'parts', 'steps', 'tasks', 'task_versions', 'blobs', 'pending_links'].map((table) =>
    db.value(`SELECT count(*) FROM ${table}`),
  )
const staged = (db, accepted = 0) =>
  expect
    .poll(() => db.get('SELECT 1 FROM pending_imports, parts WHERE accepted = ?', accepted), {
      interval: 2,
      timeout: 60_000,
    })
    .toBeDefined()

test('a file that breaks after many batches leaves nothing, and the other files arrive', async () => {
  const { importFiles, db, call } = await openTestVault()
  const result = await importFiles({
    'a.csv': `${csvOfRows(4500)}\nx,m,5,"never closed`,
    'b.csv': csvOfRows(3),
    'c.json': '{"hello": 1}',
    'notes.md': '',
  })
  expect(result).toMatchObject({ imported: 3, skipped: [expect.stringContaining('notes.md')] })
  expect(result.rejected.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('never closed'),
    expect.stringContaining('not recognised'),
  ])
  expect(rowCounts(db)).toEqual([3, 3, 3, 3, 3, 0, 0])
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('an unfinished import is invisible, a grade does not wait for it, and a cancel removes it', async () => {
  const { importFiles, db, call, traces } = await openTestVault()
  await importFiles({ 'first.csv': 'task,model,score\ntask-1,old,50' })
  const before = rowCounts(db)
  const running = importFiles({ 'big.csv': csvOfRows(16_000) }, { job: 'big' })
  await staged(db)
  const [only, ...others] = await traces()
  await call('grades.save', { traceId: only.traceId, outcome: 'partial' })
  expect(others).toEqual([])
  await call('jobs.cancel', { job: 'big' })
  expect(await running).toMatchObject({ imported: 0, cancelled: true })
  expect(rowCounts(db)).toEqual(before)
  expect((await call('vault.check', {})).problems).toEqual([])
})

test.each([
  ['before it is accepted is removed', 0, 0],
  ['after it is accepted is finished', 1, 6000],
])('an import killed %s at the next unlock', async (_, accepted, count) => {
  const { folder, db } = await openTestVault()
  const cli = commandLine(folder)
  const importing = cli.start([
    'import',
    join(scratch({ 'big.csv': csvOfRows(6000) }), 'big.csv'),
    '--suite',
    'suite',
  ])
  await staged(db, accepted)
  await importing.stop('SIGKILL')
  expect(db.value('SELECT count(*) FROM visible_traces')).toBe(0)
  expect(await cli.json('check')).toMatchObject({ ok: true })
  expect([db.value('SELECT count(*) FROM traces'), db.value('SELECT count(*) FROM visible_traces')]).toEqual([
    count,
    count,
  ])
})

test('two processes importing one file at once store it once', async () => {
  const { folder, call } = await openTestVault()
  const paths = [scratch({ 'big.csv': csvOfRows(3000) })]
  const reports = await Promise.all([
    commandLine(folder).json('import', ...paths, '--suite', 'suite'),
    call('imports.run', { suite: 'suite', paths }),
  ])
  expect(reports.map(({ imported }) => imported).sort()).toEqual([0, 3000])
  expect((await call('vault.check', {})).problems).toEqual([])
})
