import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratch } from '#test/scratch.ts'
import { applyToTree, diffTrees } from './patch.ts'
import { readInside, textEntry, walk, writeTree } from './tree.ts'

const treeOf = (files: Record<string, string>) =>
  new Map(Object.entries(files).map(([path, text]) => [path, textEntry(text)]))
const plain = (tree) =>
  Object.fromEntries(
    [...tree].map(([path, { content, executable }]) => [path, [String(content), executable]]),
  )

const text = fc
  .array(
    fc.constantFrom(
      'a',
      'b',
      '\n',
      '\n',
      '\r\n',
      '--- a/x',
      '+++ b/x',
      '@@ -1 +1 @@',
      'diff --git a/y b/y',
      '\\',
      ' ',
      'é',
      '\uFEFF',
    ),
    { maxLength: 20 },
  )
  .map((all) => all.join(''))
const tree = fc
  .dictionary(
    fc.constantFrom('a.txt', 'src/b c.js', 'src/ü"q.py', 'a/b/deep', 'tab\there'),
    fc.tuple(text, fc.boolean()),
  )
  .map(
    (files) =>
      new Map(
        Object.entries(files).map(([path, [content, executable]]) => [path, textEntry(content, executable)]),
      ),
  )

test('a patch between two trees turns the first into the second', async () => {
  await fc.assert(
    fc.property(tree, tree, (before, after) => {
      expect(plain(applyToTree(before, diffTrees(before, after)).tree)).toEqual(plain(after))
    }),
    { seed: 5, numRuns: 1500 },
  )
})

test('Git applies such a patch to the same effect', async () => {
  await fc.assert(
    fc.property(tree, tree, (before, after) => {
      const [folder, patch] = [scratch(), diffTrees(before, after)]
      writeTree(folder, before)
      if (patch)
        execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: folder, input: patch, stdio: 'pipe' })
      expect(plain([...walk(folder)].map(({ path }) => [path, readInside(folder, path, 1000)]))).toEqual(
        plain(after),
      )
    }),
    { seed: 5, numRuns: 25 },
  )
})

test('a wholly rewritten long file is still carried', () => {
  const [before, after] = ['old', 'new'].map((word) =>
    treeOf({ file: Array.from({ length: 3000 }, (_, line) => `${word} ${line}`).join('\n') }),
  )
  expect(plain(applyToTree(before, diffTrees(before, after)).tree)).toEqual(plain(after))
})

test.each([
  ['a rename', 'diff --git a/a b/b\nsimilarity index 100%\nrename from a\nrename to b\n', { b: 'one\n' }],
  ['no prefixes', '--- a\n+++ a\n@@ -1 +1 @@\n-one\n+two\n', { a: 'two\n' }],
  ['two folders', '--- old/a\t2026-01-01\n+++ new/a\t2026-01-02\n@@ -1 +1 @@\n-one\n+two\n', { a: 'two\n' }],
  ['no last line break', '--- a/a\n+++ b/a\n@@ -1 +1 @@\n-one\n+two', { a: 'two\n' }],
  [
    'a message first',
    'Subject: mend it\n\ndiff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-one\n+two\n',
    { a: 'two\n' },
  ],
  [
    'a link',
    'diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+target\n\\ No newline at end of file\n',
    { a: 'one\n', l: 'target' },
  ],
])("another tool's patch with %s is understood", (_, patch, expected) => {
  expect(plain(applyToTree(treeOf({ a: 'one\n' }), patch).tree)).toEqual(plain(treeOf(expected)))
})

test('a binary file whose content the patch lacks is dropped, with the reason', () => {
  const patch =
    'diff --git a/image b/image\nnew file mode 100644\nBinary files /dev/null and b/image differ\n'
  expect([...applyToTree(new Map(), patch).dropped]).toEqual([
    ['image', expect.stringContaining('does not hold its content')],
  ])
})

test.each([
  ['I fixed it.', 'not a unified diff'],
  ['--- /dev/null\n+++ /somewhere/else\n@@ -0,0 +1 @@\n+x\n', 'outside the workspace'],
  ['--- /dev/null\n+++ b/a/under\n@@ -0,0 +1 @@\n+x\n', 'both a file and a folder'],
  ['--- a/gone\n+++ b/gone\n@@ -1 +1 @@\n-x\n+y\n', 'does not exist'],
])('%j is refused', (patch, message) => {
  expect(() => applyToTree(treeOf({ a: 'one\n' }), patch)).toThrow(message)
})
