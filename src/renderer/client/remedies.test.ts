import { globSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { unwrap } from '#shared/api/result.ts'
import { TERMINAL_REMEDIES } from '../../main/cli/remedies.ts'
import { WINDOW_REMEDIES } from './remedies.ts'

const sourceIn = (pattern) => globSync(pattern).reduce((all, file) => all + readFileSync(file, 'utf8'), '')
const wordsOf = (remedies) =>
  Object.values(remedies).map((each) => (typeof each === 'string' ? each : each({})))

test('each remedy is one that the core gives, and names only flags or fields that its host has', () => {
  const core = sourceIn('src/main/core/**/*.ts')
  for (const code of Object.keys(WINDOW_REMEDIES)) expect(core.includes(`code: '${code}'`), code).toBe(true)
  const window = sourceIn('src/renderer/features/**/*.tsx')
  for (const [, label] of wordsOf(WINDOW_REMEDIES)
    .join()
    .matchAll(/“(.+?)”/g))
    expect(window.includes(`label="${label}"`), label).toBe(true)
  expect(wordsOf(WINDOW_REMEDIES).filter((words) => /--|holdfast /.test(words))).toEqual([])
  const commands = sourceIn('src/main/cli/commands/*.ts')
  for (const [flag] of wordsOf(TERMINAL_REMEDIES)
    .join()
    .matchAll(/--[a-z-]+/g))
    expect(commands.includes(`'${flag}`), flag).toBe(true)
})

test("one failure reads in each host's own words, and a user's text that looks like a flag is left alone", () => {
  const message = 'It has the scorers "with --model" and "b".'
  const error = { code: 'bad-input', message, problems: [{ message, remedy: { code: 'choose-scorer' } }] }
  expect(() => unwrap({ ok: false, error }, WINDOW_REMEDIES)).toThrow(
    `${message} Choose another with the option “Scorer”.`,
  )
  expect(() => unwrap({ ok: false, error }, TERMINAL_REMEDIES)).toThrow(
    `${message} Choose one with --scorer.`,
  )
})
