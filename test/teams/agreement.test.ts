import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commandLine } from '#test/command.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

async function graded(rows: string[][]) {
  const vault = await openTestVault()
  const ids = [...new Set(rows.map(([traceId]) => traceId))]
  await vault.importFiles({ 't.json': ids.map((traceId) => ({ traceId, task: traceId, model: 'm' })) })
  const csv = ['traceId,reviewer,outcome', ...rows.map(String)].join('\n')
  const command = commandLine(vault.folder)
  await command.json('grades', 'import', join(scratch({ 'g.csv': csv }), 'g.csv'), '--suite', 'suite')
  return command
}

test.skipIf(LACKS_REAL_TRACES)(
  "PandaLM's human labels give their published kappas, and their alpha",
  async () => {
    const items = JSON.parse(readFileSync(join(REAL_TRACES, 'human-ratings/pandalm/testset-v1.json'), 'utf8'))
    const outcomes = ['partial', 'accepted', 'rejected']
    const annotators = ['annotator1', 'annotator2', 'annotator3']
    const { json } = await graded(
      items.flatMap((item) => annotators.map((name) => [`item-${item.idx}`, name, outcomes[item[name]]])),
    )
    const { alpha, pairs, raw } = await json('agreement', '--suite', 'suite')
    expect(pairs.map(({ a, b, items, kappa }) => `${a} ${b} ${items} ${kappa.toFixed(6)}`)).toEqual([
      'annotator1 annotator2 999 0.852023',
      'annotator1 annotator3 999 0.878944',
      'annotator2 annotator3 999 0.861661',
    ])
    expect([alpha.nominal.toFixed(6), raw.toFixed(3)]).toEqual(['0.864221', '91.992'])
  },
)

test('reviewers who only ever accept have an undefined kappa and alpha, in JSON and in words', async () => {
  const { json, run } = await graded(
    ['1', '2'].flatMap((id) => ['A', 'B'].map((name) => [id, name, 'accepted'])),
  )
  expect(await json('agreement', '--suite', 'suite')).toMatchObject({
    raw: 100,
    alpha: { nominal: null, ordinal: null },
    pairs: [{ a: 'A', b: 'B', items: 2, kappa: null }],
  })
  expect((await run(['agreement', '--suite', 'suite'])).stdout).toMatch(
    /alpha: undefined nominal.*kappa undefined/s,
  )
})

test('a dispute is settled by command, in the name of who decided', async () => {
  const { json, run } = await graded([
    ['t', 'B', 'rejected'],
    ['t', 'A', 'accepted-with-review'],
  ])
  await json('adjudicate', 't', '--outcome', 'partial')
  expect((await run(['disputes', '--suite', 'suite'])).stdout).toContain(
    'Final: Partial, decided by Test lab',
  )
  const { pairs } = await json('agreement', '--suite', 'suite')
  expect(pairs).toMatchObject([{ a: 'A', b: 'B', confusion: { 1: [0, 0, 0, 1] } }])
})

test('a judge is held against marks, overrides and telling outcomes, and its errors are listed', async () => {
  const checks = [
    { type: 'contains', value: 'ok' },
    { type: 'judge', id: 'kind', rubric: 'It is kind.' },
  ]
  // The judge finds only the answers to even questions kind; the rule fails only on question 5.
  const answer = ({ prompt }) => ({ text: prompt.endsWith('5') ? 'no 5' : `ok ${prompt.at(-1)}` })
  const vault = await runnableVault(numberedTasks(7, { checks, split: 'public' }), { respond: answer })
  const verdict = (prompt) => ({
    reason: 'So it reads.',
    quote: '',
    met: JSON.parse(prompt).answer.at(-1) % 2 === 0,
  })
  await vault.addProvider('judge', { respond: ({ prompt }) => ({ text: JSON.stringify(verdict(prompt)) }) })
  await vault.run({ judge: 'judge/big' })
  const traces = await vault.traces()
  const grade = (task, outcome, marks = []) =>
    vault.call('grades.save', {
      traceId: traces.find((each) => each.task === `task-${task}`).traceId,
      outcome,
      marks,
    })
  await grade(0, 'rejected', [{ check: 'kind', met: true }])
  await grade(1, 'rejected', [{ check: 'kind', met: true, override: true, reason: 'It is.' }])
  await grade(2, 'rejected')
  await grade(3, 'partial')
  await grade(4, 'accepted')
  await grade(5, 'rejected')
  const [judge] = await commandLine(vault.folder).json('calibration', '--suite', 'suite')
  expect(judge).toMatchObject({
    judge: 'judge/big',
    items: 5,
    leftOut: 1,
    sampled: 0,
    raw: 60,
    kappa: 2 / 12,
  })
  expect(judge.confusion).toEqual([
    [2, 1],
    [1, 1],
  ])
  expect(judge.errors.toSorted((a, b) => a.task.localeCompare(b.task))).toMatchObject([
    { task: 'task-1', check: 'kind', judgeSaidMet: false, basis: 'mark', reviewers: ['Test lab'] },
    { task: 'task-2', judgeSaidMet: true, basis: 'outcome' },
  ])
})
