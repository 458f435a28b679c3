import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { unpack } from '#core/reports/challenges/unpack.ts'
import { scratch } from '#test/scratch.ts'

test("an answer is unpacked beside a file manager's own files, but not beside a person's", () => {
  const out = scratch()
  for (const name of ['.DS_Store', 'desktop.ini']) writeFileSync(join(out, name), '')
  expect(unpack(out, { versions: [] }, [])).toBe(out)
  writeFileSync(join(out, 'notes.txt'), '')
  expect(() => unpack(out, { versions: [] }, [])).toThrow('holds other files')
})
