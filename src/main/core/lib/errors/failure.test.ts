import { expect, test } from 'vitest'
import { toFailure } from './failure.ts'

test.each(['EBUSY', 'ENAMETOOLONG', 'ELOOP'])('%s is a fault of the named file, and not a bug', (code) => {
  const failure = toFailure(Object.assign(new Error(code), { code, path: 'results.csv' }))
  expect(failure).toEqual({ code: 'storage', message: expect.stringMatching(/^results\.csv: /) })
})
