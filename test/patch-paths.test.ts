import { expect, test } from 'vitest'
import { applyToTree, changesIn } from '#core/lib/patches/patch.ts'
import { textEntry } from '#core/lib/patches/tree.ts'
import { requirePatchLine } from '#core/review/desk/patch-line.ts'
import { changedFiles } from '../src/renderer/editor/patch-files.ts'

const HUNK = '@@ -1 +1 @@\n-a\n+b\n'
const STAMP = '\t2026-01-01 10:00:00.000000000 +0000'
const RECURSIVE = `diff -ru old/src/a.js new/src/a.js\n--- old/src/a.js${STAMP}\n+++ new/src/a.js${STAMP}\n${HUNK}`
const GIT = `diff --git a/src/a.js b/src/a.js\n--- a/src/a.js\n+++ b/src/a.js\n${HUNK}`
const noteOn = (patch, path) => () =>
  requirePatchLine(patch, { kind: 'line', path, side: 'new', line: 1 }, String)

test.each([
  ['diff -ru', RECURSIVE],
  ['git diff', GIT],
  ['git diff --no-prefix', GIT.replace(/ [ab]\//g, ' ')],
  [
    'git format-patch',
    `From 1 Mon Sep 17 00:00:00 2001\nSubject: Fix\n\n- a point\n---\n src/a.js | 2 +-\n\n${GIT}-- \n2.39.5\n`,
  ],
  ['diff -u in place', `--- ./src/a.js\n+++ ./src/a.js\n${HUNK}`],
  [
    'svn diff',
    `Index: src/a.js\n${'='.repeat(67)}\n--- src/a.js\t(revision 1)\n+++ src/a.js\t(working copy)\n${HUNK}`,
  ],
  ['Notepad', `\uFEFF${RECURSIVE.replaceAll('\n', '\r\n')}`],
])('the grader, the viewer and a note see the same edit in a patch from %s', (_, patch) => {
  const { tree } = applyToTree(new Map([['src/a.js', textEntry('a\n')]]), patch)
  expect([...tree].map(([path, { content }]) => [path, String(content)])).toEqual([['src/a.js', 'b\n']])
  expect(changedFiles(patch)).toMatchObject([
    { path: 'src/a.js', change: null, counts: { added: 1, removed: 1 } },
  ])
  expect(noteOn(patch, 'src/a.js')).not.toThrow()
  expect(noteOn(patch, 'src/b.js')).toThrow('no patch that changes')
})

test("a note that names a file as the patch's header does still finds it", () => {
  expect(noteOn(RECURSIVE, 'new/src/a.js')).not.toThrow()
  expect(changedFiles(RECURSIVE)[0].names).toContain('new/src/a.js')
})

test("a fault in a later file is placed by its line in the whole patch, and leaves the first file's notes checked", () => {
  const patch = `${GIT}${GIT.replaceAll('a.js', 'c.js').replace('-a', '?a')}`
  expect(() => changesIn(patch)).toThrow(/line 10\b/)
  expect(noteOn(patch, 'src/c.js')).not.toThrow()
  expect(() =>
    requirePatchLine(patch, { kind: 'line', path: 'src/a.js', side: 'new', line: 9 }, String),
  ).toThrow('does not show')
})
