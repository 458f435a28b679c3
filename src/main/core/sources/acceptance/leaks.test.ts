import { expect, test } from 'vitest'
import { leaksIn } from './leaks.ts'

const LICENCE =
  '// Copyright the authors.\n// Use is governed by a licence\n// that is in the LICENSE file.\n'
const SET_UP = 'for _, each := range cases {\nt.Run(each.name, func(t *testing.T) {\nc := quicktest.New(t)\n'
const cases = (name) => [1, 2, 3, 4].map((at) => `check(c, ${name}(${at}), "${at}")\n`).join('')
const HIDDEN = LICENCE + SET_UP + cases('ToText')

const treeOf = (files) =>
  new Map(Object.entries(files).map(([path, text]) => [path, { content: Buffer.from(text) }]))

test.each([
  ['a licence in a source file', { 'cast.go': LICENCE }, 0],
  ["another test's set-up", { 'old_test.go': LICENCE + SET_UP + cases('ToNumber') }, 0],
  ['a copy among the visible tests', { 'old_test.go': HIDDEN }, 1],
  ['its cases in a README', { 'README.md': cases('ToText') }, 1],
  ['its cases in a source file', { 'cast.go': cases('ToText') }, 1],
])('what a hidden test shares with the repository: %s', (_, repo, count) => {
  const coding = { kind: 'repository', testFiles: [] }
  const task = { packet: { coding, checks: [] }, coding, reference: new Map() }
  expect(leaksIn({ ...task, repo: treeOf(repo), hidden: treeOf({ 'new_test.go': HIDDEN }) })).toHaveLength(
    count,
  )
})

test('a helper that moved out of a visible test is no leak, and nor is a test of the same name in another class', () => {
  const helper =
    'class CountedLock:\n    def __init__(self):\n        self.count = 0\n    def __enter__(self):\n        self.count += 1\n    def __exit__(self, *exception):\n        self.released = True\n'
  const method = (name) => `class ${name}:\n    def test_decorator(self):\n        pass\n`
  const leaks = (visible, path = 'tests/test_old.py') =>
    leaksIn({
      packet: {
        checks: [
          {
            type: 'tests',
            expect: 'turn-green',
            names: ['pytest > tests.test_new.MethodTest > test_decorator'],
          },
        ],
      },
      coding: { kind: 'repository', testFiles: [] },
      reference: new Map(),
      repo: treeOf({ [path]: helper + visible }),
      hidden: treeOf({ 'tests/__init__.py': helper, 'tests/test_new.py': method('MethodTest') }),
    })
  const named = expect.stringContaining('The name of the hidden test')
  for (const path of ['tests/test_old.py', 'old_test.py', 'conftest.py', 'testing/old.py'])
    expect(leaks(method('FunctionTest'), path), path).toEqual([])
  expect(leaks(method('MethodTest'))).toContainEqual(named)
  for (const path of ['src/inspect.py', 'src/latest.py', 'src/special.py'])
    expect(leaks(method('FunctionTest'), path), path).toContainEqual(named)
})
