import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '#test/scratch.ts'
import { chooseFolder, writeExportFolder } from './out-folder.ts'

test('two files with one path are refused unless they are the same', () => {
  const parent = scratch()
  const files = (...contents) => contents.map((content) => ({ path: 'input.txt', content }))
  expect(() => writeExportFolder(join(parent, 'clash'), files('one', 'two'))).toThrow('written as input.txt')
  writeExportFolder(join(parent, 'same'), files('one', 'one'))
  expect(readdirSync(parent)).toEqual(['same'])
})

test('a folder with only what a file manager left counts as empty, and is itself kept', () => {
  const folder = scratch()
  for (const name of ['.DS_Store', 'desktop.ini']) writeFileSync(join(folder, name), '')
  const { ino } = statSync(folder)
  writeExportFolder(chooseFolder(folder), [{ path: 'tasks/a.txt', content: 'one' }])
  expect([statSync(folder).ino, readFileSync(join(folder, 'tasks/a.txt'), 'utf8')]).toEqual([ino, 'one'])
  expect(() => chooseFolder(folder)).toThrow('is not an empty folder')
})
