import { expect, test } from 'vitest'
import { isRetired } from './task.ts'

test('a task is retired however an import spelled it', () => {
  const statuses = ['retired', 'Retired', ' RETIRED ', 'active', 'proposed', undefined]
  expect(statuses.filter((retirementStatus) => isRetired({ retirementStatus }))).toEqual(statuses.slice(0, 3))
})
