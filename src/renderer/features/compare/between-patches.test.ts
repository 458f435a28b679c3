import { applyPatch, createTwoFilesPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { betweenPatches } from './between-patches.ts'

const text = (lines) => lines.map((line) => `${line}\n`).join('')
const patchOf = (from, to, context) =>
  createTwoFilesPatch('a/f', 'b/f', text(from), text(to), '', '', { context })
const changes = (patch) => patch.split('\n').filter((line) => /^[+-](?![+-])/.test(line))

test('what both patches did is left out, and what only one did shows', () => {
  const original = Array.from({ length: 40 }, (_, at) => `line ${at}`)
  const [a, b] = [original.with(5, 'both').with(20, 'only a'), original.with(5, 'both').with(35, 'only b')]
  expect(changes(betweenPatches(patchOf(original, a, 3), patchOf(original, b, 3)))).toEqual([
    '-only a',
    '+line 20',
    '-line 35',
    '+only b',
  ])
})

test('where the patches show the whole file, it turns the one result into the other', async () => {
  const lines = fc.array(fc.constantFrom('x', 'y', 'z', ''), { maxLength: 8 })
  await fc.assert(
    fc.property(lines, lines, lines, (original, a, b) => {
      fc.pre([a, b].every((each) => text(each) !== text(original)))
      const between = betweenPatches(patchOf(original, a, 20), patchOf(original, b, 20))
      expect(between ? applyPatch(text(a), between) : text(a)).toBe(text(b))
    }),
  )
})
