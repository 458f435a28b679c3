import { expect, test } from 'vitest'
import { HoldfastError } from '#shared/api/result.ts'
import { describeFailure } from './mistakes.ts'

test("a form's mistakes go by the names of its fields, and a file's by their paths", () => {
  const said = (...mistakes) => describeFailure(new HoldfastError('bad-input', 'As written', mistakes))
  const mistakes = ['checks[0].pattern', 'pins.tokenBudget', 'baseUrl'].map((field) => ({
    field,
    message: 'is odd',
  }))
  expect(said(...mistakes)).toBe('Check 1, pattern: is odd\nToken budget: is odd\nBase URL: is odd')
  expect(said({ ...mistakes[0], file: 'task.yaml' })).toBe('As written')
})
