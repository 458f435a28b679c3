import { globSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { HoldfastError } from '#shared/api/result.ts'
import { FLAG_PHRASES, inFormWords, inWindowWords } from './window-words.ts'

const sourceIn = (pattern) => globSync(pattern).reduce((all, file) => all + readFileSync(file, 'utf8'), '')

test('each flag that is reworded is one that the core names, and each field one that the window has', () => {
  const [core, window] = [sourceIn('src/main/core/**/*.ts'), sourceIn('src/renderer/features/**/*.tsx')]
  for (const [byCommand, inWindow] of FLAG_PHRASES) {
    expect(core.includes(byCommand), byCommand).toBe(true)
    for (const [, label] of inWindow.matchAll(/“(.+?)”/g))
      expect(window.includes(`label="${label}"`), label).toBe(true)
  }
  expect(inWindowWords('Choose another with --scorer.')).toBe('Choose another with the option “Scorer”.')
})

test("a form's mistakes go by the names of its fields, and a file's by their paths", () => {
  const said = (...mistakes) => inFormWords(new HoldfastError('bad-input', 'As written', mistakes))
  const mistakes = ['checks[0].pattern', 'pins.tokenBudget', 'baseUrl'].map((field) => ({
    field,
    message: 'is odd',
  }))
  expect(said(...mistakes)).toBe('Check 1, pattern: is odd\nToken budget: is odd\nBase URL: is odd')
  expect(said({ ...mistakes[0], file: 'task.yaml' })).toBe('As written')
})
