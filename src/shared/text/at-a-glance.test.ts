import { expect, test } from 'vitest'
import { shortReadout, showComparedRank } from './at-a-glance.ts'

test('models that share no task have no rank, and are counted and not listed', () => {
  const models = [...'abcdefgh'].map((model, at) => ({
    model,
    rank: 1,
    score: 90 - at,
    interval: null,
    tasks: 3,
  }))
  const pairs = models.slice(1).map(({ model }) => ({ a: 'a', b: model, tasks: model === 'b' ? 3 : 0 }))
  expect(models.slice(0, 3).map((each) => showComparedRank(each, { models, pairs }))).toEqual([
    '1=',
    '1=',
    '–',
  ])
  expect(showComparedRank(models[0], { models: [models[0]], pairs: [] })).toBe('1')
  expect(shortReadout({ models, pairs })).toMatch(
    /told apart from b\. It shares no scored task with 6 other models/,
  )
})
