import { join, parse, relative } from 'node:path'
import { expect, test } from 'vitest'
import { referredFile } from './promptfoo-tasks.ts'

const file = import.meta.filename

test('a configuration at the root of a drive may refer to a file on it', () => {
  const { root } = parse(file)
  expect(referredFile(`file://${relative(root, file)}`, join(root, 'config.yaml'))).toBe(file)
})

test('a configuration may not refer to a file above its folder', () => {
  expect(() => referredFile('file://../runs/plan.ts', file)).toThrow('outside its folder')
})
