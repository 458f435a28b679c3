import { expect, test } from 'vitest'
import { maskOf } from '#core/benchmark/traces/mask-names.ts'
import { requirePatchLine } from './patch-line.ts'

const PATCH = `diff --git a/src/api.py b/src/api.py
--- a/src/api.py
+++ b/src/api.py
@@ -10,2 +10,3 @@
 kept
-old
+new
+more
diff --git a/heron-7b.txt b/heron-7b.txt
new file mode 100644
--- /dev/null
+++ b/heron-7b.txt
@@ -0,0 +1 @@
+hello
`

const noting = (patch, path, side, line) => () =>
  requirePatchLine(patch, { kind: 'line', path, side, line }, maskOf(['heron-7b']))

test.each([PATCH, PATCH.replaceAll('\n', '\r\n')])(
  'a note takes only a line that the patch shows (%#)',
  (patch) => {
    expect(noting(patch, 'src/api.py', 'new', 12)).not.toThrow()
    expect(noting(patch, 'src/api.py', 'old', 10)).not.toThrow()
    expect(noting(patch, '[model].txt', 'new', 1)).not.toThrow()
    expect(noting(patch, 'src/api.py', 'new', 13)).toThrow('10 to 12')
    expect(noting(patch, 'src/api.py', 'old', 12)).toThrow('10 to 11')
    expect(noting(patch, 'heron-7b.txt', 'old', 1)).toThrow('none')
    expect(noting(patch, 'api.py', 'new', 10)).toThrow('no patch that changes api.py')
  },
)

test('a malformed patch takes a note on any line of a file that it names', () => {
  const patch = PATCH.replace('-10,2 +10,3', '-10,7 +10,9')
  expect(noting(patch, 'src/api.py', 'new', 99)).not.toThrow()
  expect(noting(patch, 'other.py', 'new', 1)).toThrow('no patch that changes')
})
