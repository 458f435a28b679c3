import { createTwoFilesPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { changedFiles } from './patch-files.ts'
import { rowsOf, treeOf } from './patch-rows.ts'
import { tokensOf } from './syntax.ts'

const patchOf = (before, after, path = 'x') =>
  createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, '', '', { context: 1 })

test('every line carries its real number on its own side, and shows once in either layout', async () => {
  const lines = fc.array(
    fc.constantFrom('a', 'b', 'c\r', '', '-- d', '++ f', '@@ e', 'g\rdiff --git a/h b/h'),
    {
      maxLength: 60,
      size: 'max',
    },
  )
  const textOf = (each) => each.map((line) => `${line}\n`).join('')
  await fc.assert(
    fc.property(lines, lines, (before, after) => {
      fc.pre(textOf(before) !== textOf(after))
      const files = changedFiles(patchOf(textOf(before), textOf(after)))
      expect(files.map((file) => file.kind)).toEqual(['text'])
      const [{ lines, counts }] = files
      expect(counts.added - counts.removed).toBe(after.length - before.length)
      const split = rowsOf(files, true, () => false).filter((row) => row.kind === 'split')
      for (const [side, column, original] of [
        ['old', 'left', before],
        ['new', 'right', after],
      ]) {
        const numbered = lines.filter((line) => line[side] !== null)
        expect(numbered.map((line) => line.text)).toEqual(numbered.map((line) => original[line[side] - 1]))
        expect(split.flatMap((row) => lines[row[column]] ?? [])).toEqual(numbered)
      }
      expect(rowsOf(files, false, () => false)).toHaveLength(lines.length + 1)
    }),
    { seed: 6, numRuns: 300 },
  )
})

test('renames, modes, new files, binary files and a bad hunk each keep their place', () => {
  const patch = [
    'diff --git a/old b/new\nsimilarity index 100%\nrename from old\nrename to new',
    'diff --git a/bad b/bad\n--- a/bad\n+++ b/bad\n@@ -1,5 +1,9 @@\n-x\n+y',
    'diff --git a/logo.png b/logo.png\nindex 1..2 100644\nBinary files a/logo.png and b/logo.png differ',
    'diff --git a/run b/run\nold mode 100644\nnew mode 100755',
    'diff --git "a/caf\\303\\251" "b/caf\\303\\251"\ndeleted file mode 100644\n--- "a/caf\\303\\251"\n+++ /dev/null\n@@ -1 +0,0 @@\n-z',
    'diff --git a/added b/added\nnew file mode 100644\n--- /dev/null\n+++ b/added\n@@ -0,0 +1 @@\n+z\n',
  ].join('\n')
  const expected = [
    { path: 'new', change: 'renamed', from: 'old', kind: 'unchanged' },
    { path: 'bad', kind: 'malformed', counts: null },
    { path: 'logo.png', kind: 'binary', counts: null },
    { path: 'run', kind: 'unchanged', mode: '100644 → 100755' },
    { path: 'café', change: 'deleted', counts: { added: 0, removed: 1 } },
    { path: 'added', change: 'new', kind: 'text', hiding: null },
  ]
  for (const text of [patch, `\n${patch}`, `\ufeff${patch}`, `\n${patch.replaceAll('\n', '\r\n')}`])
    expect(changedFiles(text)).toMatchObject(expected)
})

test.each([
  ['past the count of its hunk', '--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n\n+import evil\n'],
  ['under a hunk with no numbers', '--- a/x\n+++ b/x\n@@ def f @@\n-a\n+import evil\n'],
  ['with no hunk', 'diff --git a/x b/x\n--- a/x\n+++ b/x\n+import evil\n'],
  ['in prose', 'I would add\n+import evil\n'],
])('a change %s is shown as written, not dropped', (_, patch) => {
  const [file] = changedFiles(patch)
  expect(file.kind).toBe('malformed')
  expect(file.lines.map((line) => line.text)).toContain('+import evil')
})

test('however a patch is garbled, every added line after its first header shows', async () => {
  const headers = [
    'diff --git a/y b/y',
    '--- a/y',
    '+++ b/y',
    '@@ -1 +1 @@',
    '@@ -1,2 +1,3 @@',
    '@@ -0,0 +1 @@',
    '@@',
  ]
  const others = [
    'Binary files a/y and b/y differ',
    'rename to z',
    '\\ No newline',
    '',
    ' same',
    '-old',
    '+new',
    '+new',
  ]
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...headers, ...others), { maxLength: 14 }), (lines) => {
      const shown = changedFiles(['diff --git a/x b/x', ...lines].join('\n')).flatMap((file) => file.lines)
      expect(shown.filter(({ text }) => /^\+?new$/.test(text))).toHaveLength(
        lines.filter((line) => line === '+new').length,
      )
    }),
    { seed: 6, numRuns: 3000 },
  )
})

test('hidden characters are flagged in lines and names, and ordinary text is not', () => {
  const hidingOf = (line, path) => changedFiles(patchOf('a\n', `${line}\n`, path))[0].hiding
  for (const character of '\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u200e\u200f\u061c')
    expect(hidingOf(`if (admin ${character})`)).toBe('bidirectional')
  for (const character of '\u200b\u2060\u3164\x1b\r\u{e0041}')
    expect(hidingOf(`a${character}b`)).toBe('invisible')
  expect(hidingOf('b', 'photo\u202egnp.js')).toBe('bidirectional')
  expect(hidingOf('\tשלום 你好 é\r')).toBeNull()
})

test('a string of several lines is coloured as one, on its own side', () => {
  const [file] = changedFiles(patchOf('x = 1\n', 'x = """\nreturn\n"""\nreturn\n', 'a.py'))
  const types = file.lines.map((_, index) => tokensOf(file, index).at(-1)?.type)
  expect(types).toEqual([undefined, 'number', ...Array(3).fill('triple-quoted-string'), 'keyword'])
})

test('the tree joins a folder to its only folder', () => {
  const rows = treeOf(['README.md', 'src/app/a.ts', 'src/app/ui/b.ts'])
  expect(rows.map(({ name, depth, file }) => [name, depth, file])).toEqual([
    ['src/app/', 0, null],
    ['ui/', 1, null],
    ['b.ts', 2, 2],
    ['a.ts', 1, 1],
    ['README.md', 0, 0],
  ])
})
