import { expect, test } from 'vitest'
import { tally, withHeldPoints, withoutReviewer } from '#shared/model/ledger.ts'
import { reviewed } from './decide.ts'
import { unlessNothingFixed } from './earned-by-fixing.ts'

test('overriding the check of the fix gives back the points that waited for it, and restoring it takes them again', () => {
  const row = (check, weight, earned) => ({
    check,
    weight,
    earned,
    component: null,
    decidedBy: 'rule',
    evidence: '',
  })
  const [fix, rest] = unlessNothingFixed(
    [row('fix', 75, 0), row('rest', 25, 25)],
    [{ credit: 'unlocks' }, {}],
    {},
  )
  expect(tally({ rows: [fix, rest] }).score).toBe(0)
  const overridden = withHeldPoints([
    reviewed(fix, { met: true, reason: 'The test is too narrow.' }, 'Test lab'),
    rest,
  ])
  expect(tally({ rows: overridden })).toMatchObject({ score: 100, passed: true })
  expect(withHeldPoints(overridden.map(withoutReviewer))).toEqual([fix, rest])
})
