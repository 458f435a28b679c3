import { expect, test } from 'vitest'
import { seededRandom, times } from '#test/boards.ts'
import { nearDuplicates } from './near-duplicates.ts'

const random = seededRandom(5)
const word = () => times(6, () => 'abcdefghijklmnop'[Math.floor(16 * random())]).join('')
const words = (count) => times(count, word).join(' ')
const task = (id, split, prompt) => ({ id, packet: { split, prompt } })
const others = times(20, (index) => task(`other-${index}`, index % 2 ? 'public' : 'holdout', words(30)))

test.each([1, 2, 5, 8])('a holdout with %i public variants is found', (count) => {
  const [start, end] = [words(15), words(15)]
  const variant = (id, split) => task(id, split, `${start} ${word()} ${end}`)
  const tasks = [variant('secret', 'holdout'), ...times(count, (index) => variant(`open-${index}`, 'public'))]
  expect(nearDuplicates([...tasks, ...others])).toMatchObject([{ holdout: 'secret', open: 'open-0' }])
})

test.each([
  [4, 12],
  [15, 12],
  [15, 1],
])('%i tasks of one template, with %i words of their own, are not alike', (count, own) => {
  const template = words(80)
  const tasks = times(count, (index) =>
    task(`t-${index}`, index % 2 ? 'public' : 'holdout', `${template} ${words(own)}`),
  )
  expect(nearDuplicates([...tasks, ...others])).toEqual([])
})
