import { expect, test } from 'vitest'
import { numberedTasks, runnableVault } from '../support/runs.ts'

test('a run says when it leaves out the pinned model, or gets another revision of it', async () => {
  const pinned = (id, revision) =>
    JSON.stringify({
      ...JSON.parse(numberedTasks(1)['tasks.jsonl']),
      id,
      pins: { model: 'local/small', revision },
    })
  const { call, run } = await runnableVault({
    'tasks.jsonl': `${pinned('same', '0001')}\n${pinned('older', '0000')}`,
  })
  const warningsOf = async (model) =>
    (await call('runs.estimate', { suite: 'suite', models: [model] })).warnings
  expect(await warningsOf('local/small')).toEqual([])
  expect(await warningsOf('local/large')).toEqual([
    'This run leaves out the pinned model of 2 tasks: local/small.',
  ])
  expect((await run({ models: ['local/small', 'local/large'] })).reasons).toEqual([
    expect.stringContaining('local/small answered as small-0001, but older pins the revision 0000.'),
  ])
})
