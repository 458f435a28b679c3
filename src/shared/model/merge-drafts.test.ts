import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergeDrafts } from './merge-drafts.ts'

const draft = (note, more = {}) => ({ outcome: null, note, forBuyer: false, openNote: null, ...more })
const open = (text) => ({ anchor: { kind: 'trace' }, text, forBuyer: false, images: [] })

test("a window that only picked an outcome takes the other's text", () => {
  expect(
    mergeDrafts(
      null,
      draft('', { outcome: 'partial' }),
      draft('Slow.', { outcome: 'rejected', openNote: open('Here') }),
    ),
  ).toEqual(draft('Slow.', { outcome: 'partial', openNote: open('Here') }))
})

test('whatever either window added to a note is in the merged one', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' '), maxLength: 5 })
  await fc.assert(
    fc.property(text, text, text, (start, mine, yours) => {
      const [base, ours, theirs] = ['', mine, yours].map((more) =>
        draft(start + more, { openNote: open(start + more) }),
      )
      const { note, openNote } = mergeDrafts(base, ours, theirs)
      for (const merged of [note, openNote.text])
        expect([merged.includes(ours.note), merged.includes(theirs.note)]).toEqual([true, true])
    }),
  )
})
