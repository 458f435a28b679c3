import { createTwoFilesPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { changedFiles } from './patch-files.ts'

test('every line shown carries its real number on its own side', async () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', '', '-- d', '@@ e'), {
    minLength: 1,
    maxLength: 60,
    size: 'max',
  })
  await fc.assert(
    fc.property(lines, lines, (before, after) => {
      fc.pre(before.join() !== after.join())
      const [{ body }] = changedFiles(
        createTwoFilesPatch('a/x', 'b/x', `${before.join('\n')}\n`, `${after.join('\n')}\n`, '', '', {
          context: 1,
        }),
      )
      for (const [side, original] of [
        [body.before, before],
        [body.after, after],
      ]) {
        expect(side.lines).toEqual(
          side.numbers.map((number) => (number === null ? '⋯' : original[number - 1])),
        )
      }
      expect(body.added - body.removed).toBe(after.length - before.length)
    }),
  )
})

test('renames, new files, binary files and a bad hunk each keep their place', () => {
  const patch = [
    '\ndiff --git a/old b/new\nsimilarity index 100%\nrename from old\nrename to new',
    'diff --git a/bad b/bad\n--- a/bad\n+++ b/bad\n@@ -1,5 +1,9 @@\n-x\n+y',
    'diff --git a/logo.png b/logo.png\nindex 1..2 100644\nBinary files a/logo.png and b/logo.png differ',
    'diff --git a/added b/added\nnew file mode 100644\n--- /dev/null\n+++ b/added\n@@ -0,0 +1 @@\n+z\n',
  ].join('\n')
  const expected = [
    ['new', 'from old', 'unchanged'],
    ['bad', 'malformed', 'malformed'],
    ['logo.png', null, 'binary'],
    ['added', 'new', 'text'],
  ]
  for (const text of [patch, patch.replaceAll('\n', '\r\n')]) {
    expect(changedFiles(text).map(({ path, change, body }) => [path, change, body.kind])).toEqual(expected)
  }
})
