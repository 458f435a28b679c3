import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { DISGUISES, sentences } from '#test/disguises.ts'
import { findOverlaps } from './overlap.ts'

const PROMPT = 'The billing service answered 503 twice while the nightly invoice export was still running.'

function overlaps(text, secrets, publicTexts = []) {
  const corpus = {
    secrets: () => secrets.map(([kind, secret]) => ({ task: 'holdout', kind, text: secret })),
    publicTexts: () => publicTexts,
  }
  return findOverlaps([{ text }], corpus).map(({ kind, passage }) => [kind, passage])
}

test('eight words in a row are caught and shown, and seven are not', () => {
  expect(
    overlaps('It says the billing service answered 503 twice while the, oddly.', [['prompt', PROMPT]]),
  ).toEqual([['prompt', 'the billing service answered 503 twice while the']])
  expect(
    overlaps('It says the billing service answered 503 twice while a job ran.', [['prompt', PROMPT]]),
  ).toEqual([])
})

test('a quotation is caught in any disguise', async () => {
  await fc.assert(
    fc.property(sentences(20), fc.nat(12), fc.constantFrom(...DISGUISES), (words, start, disguise) => {
      const note = `As I read it, ${disguise(words.slice(start, start + 8).join(' '))} was the point.`
      expect(overlaps(note, [['prompt', words.join(' ')]])).toHaveLength(1)
    }),
  )
})

test('a script without spaces is guarded too', () => {
  expect(
    overlaps('注：服务连续两次返回错误时应该', [['prompt', '当计费服务连续两次返回错误时，请上报。']]),
  ).toHaveLength(1)
})

test('boilerplate that a public task shares is let through, and the rest is not', () => {
  const preamble = 'You are a careful assistant, so answer with one JSON object and nothing else.'
  const [secrets, open] = [[['prompt', `${preamble} ${PROMPT}`]], [`${preamble} Add two numbers.`]]
  expect(overlaps(preamble, secrets, open)).toEqual([])
  expect(overlaps(preamble, secrets)).toHaveLength(1)
  expect(overlaps(PROMPT, secrets, open)).toHaveLength(1)
})

test('a canary or a whole prompt is not excused by a public task that holds it', () => {
  expect(
    overlaps('xHF-CANARY-1a2b3c4dx', [['canary', 'hf canary 1a2b3c4d']], ['hf canary 1a2b3c4d']),
  ).toHaveLength(1)
  expect(overlaps(PROMPT, [['prompt', PROMPT]], [PROMPT])).toHaveLength(1)
})

test.each([
  ['ERR_QUOTA_7731', 'it gave err quota 7731', 1],
  ['48213.75', 'the total, 48,213.75, was right', 1],
  ['48213', 'id 9482130 is unrelated', 0],
  ['escalate', 'it should escalate', 0],
  ['60000', 'a wait of 60000 ms', 0],
  ['Yes', 'yes, it passed', 0],
])('the expected value %s in "%s" gives %i overlaps', (value, note, count) => {
  expect(overlaps(note, [['expected value', value]])).toHaveLength(count)
})
