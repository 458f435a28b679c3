import { describe, expect, test } from 'vitest'
import { report, trajectory } from '#test/fixtures.ts'
import { openImports } from '#test/imports.ts'

const suite = 'suite'
const sheet = (...rows) => ['task,model,passed', ...rows].join('\n')

describe('a withdrawal', () => {
  test("takes the mistaken file's prompts and labels off the tasks, and leaves what a kept import also held", async () => {
    const { call, importFiles, traces, check } = await openImports()
    await importFiles({ 'old.csv': 'task,model,score,domain\na,m,20,billing' }, { split: 'public' })
    const wrong = await importFiles({
      'wrong.csv':
        'task,model,score,split,category,prompt\na,n,30,holdout,Wrong,Wrong prompt\nb,n,40,,,\nc,n,50,,,',
    })
    await importFiles({ 'right.csv': 'task,model,score,difficulty\na,o,60,hard\nb,n,40,' })

    expect(await call('imports.withdraw', { suite, import: wrong.import, reason: 'Wrong' })).toMatchObject({
      traces: 2,
      kept: 1,
      tasks: 1,
    })
    const { packet } = await call('tasks.get', { suite, task: 'a' })
    expect({ ...packet, canary: undefined }).toEqual({
      split: 'public',
      domain: 'billing',
      difficulty: 'hard',
    })
    const left = await Promise.all((await traces()).map(({ traceId }) => call('traces.get', { traceId })))
    expect(left.map(({ task, score }) => [task, score])).toEqual([
      ['a', 20],
      ['b', 40],
      ['a', 60],
    ])
    expect(JSON.stringify(left)).not.toMatch(/Wrong prompt|wrong\.csv/)
    await check()
  })

  test.each([
    ['a,m,10,billing,Why?', 'a,m,20,,Think. Why?', 'a,m,30,billing,Why?'],
    ['a,m,10,billing,Think. Why?', 'a,m,20,,Think. Why?', 'a,m,30,,'],
  ])('leaves what the first row said of a task, though a later row repeats some of it', async (...rows) => {
    const { call, importFiles } = await openImports()
    await importFiles(
      { 'kept.csv': ['task,model,score,domain,prompt', ...rows].join('\n') },
      { split: 'public' },
    )
    const wrong = await importFiles({ 'wrong.csv': 'task,model,score,domain\na,n,40,search' })
    await call('imports.withdraw', { suite, import: wrong.import, reason: 'Wrong' })
    expect((await call('tasks.get', { suite, task: 'a' })).packet).toEqual({
      split: 'public',
      domain: 'billing',
      prompt: 'Think. Why?',
    })
  })

  test.each([true, false])(
    "does not make a harness's prompt a new question, and nor does a table of labels (%s)",
    async (isWithdrawn) => {
      const { call, importFiles, board } = await openImports()
      await importFiles({ 'asked.csv': 'task,model,score,domain,prompt\nx-1,a,40,search,Why?' })
      const labels = () => importFiles({ 'labels.csv': 'task,model,score,domain\nx-1,c,30,billing' })
      const wrong = isWithdrawn && (await labels())
      await importFiles({ 'run/x-1.traj.json': trajectory('x-1', 'b') })
      await importFiles({
        'more.csv': `task,model,score,domain\nx-1,d,60,${isWithdrawn ? 'search' : 'billing'}`,
      })
      if (wrong) await call('imports.withdraw', { suite, import: wrong.import, reason: 'Wrong' })
      expect(await board()).toMatchObject({ a: [1, 40], d: [1, 60] })
    },
  )

  test("of a run's trajectories leaves its verdicts", async () => {
    const { call, importIn, traces, check } = await openImports()
    const first = await importIn({ 'run/x-1.traj.json': trajectory('x-1') })
    await importIn({ 'run/logs/x-1/report.json': report(true) })
    await call('imports.withdraw', { suite, import: first.import, reason: 'Wrong' })
    expect(await traces()).toMatchObject([{ model: 'run', passed: true, hasPatch: false }])
    await check()
  })

  test('leaves an empty suite, which can be deleted and made again, and no other can', async () => {
    const { call, importFiles, check } = await openImports()
    const files = { 'r.csv': sheet('t,m,pass') }
    await importFiles(files)
    await importFiles(files)
    await expect(call('suites.delete', { suite })).rejects.toThrow('has traces')
    await call('imports.withdraw', { suite, import: 1, reason: 'Wrong' })
    await call('suites.delete', { suite })
    expect(await call('suites.list', {})).toEqual([])
    await importFiles(files)
    expect(await call('suites.list', {})).toMatchObject([{ traces: 1 }])
    await check()
  })
})
