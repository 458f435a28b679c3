import { expect, test } from 'vitest'
import { draftOf } from '#core/review/grades/drafts.ts'
import { openTestVault } from '#test/vault.ts'

test("an unfinished final grade stays out of the lead's own form, and outlives a grade saved there", async () => {
  const { call, db, importFiles, traces } = await openTestVault()
  await importFiles({ 'results.csv': 'task,model,passed\nsum,small,true' })
  const [{ traceId }] = await traces()
  const draft = { outcome: 'rejected', note: 'The second reviewer is right.', forBuyer: false }
  await call('grades.draft', { traceId, draft, final: true })
  expect((await call('traces.get', { traceId })).draft).toBeNull()
  await call('grades.save', { traceId, outcome: 'accepted', note: draft.note })
  expect(draftOf(db, db.value('SELECT ref FROM traces'), true)).toMatchObject(draft)
})
