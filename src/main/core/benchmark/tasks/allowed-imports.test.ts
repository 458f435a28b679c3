import { expect, test } from 'vitest'
import { forbiddenImports } from './allowed-imports.ts'

test.each([
  ['a.js', "import fs from 'node:fs'; export * from \"os\"; import 'net'", ['node:fs', 'os', 'net']],
  [
    'a.js',
    "const a = require('fs'), b = await import(`os`), c = process.getBuiltinModule('net')",
    ['fs', 'os', 'net'],
  ],
  ['a.js', "import('f' + 's')", ['a name computed at run time']],
  [
    'a.js',
    "// import fs from 'fs'\nconst s = \"require('fs')\"; Buffer.from('fs'); import { x } from 'node:math/deep'",
    [],
  ],
  [
    'a.py',
    'import os, math as m\nfrom collections.abc import Sized\nif True: import sys',
    ['os', 'collections.abc', 'sys'],
  ],
  ['a.py', '"" "import os"\n# import sys\nimport math.deep\nx = __import__("socket")', ['socket']],
  ['a.js', 'class Cache { require(key) { return this.require(key) } }', []],
  ['a.py', 'from __future__ import annotations', []],
  ['a.py', 'import mathematics', ['mathematics']],
])('in %s, %j imports what is not allowed: %j', (file, code, expected) => {
  expect(forbiddenImports({ file, allowedImports: ['math'] }, code)).toEqual(expected)
})
