import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeText } from './decode.ts'
import { asUtf8, guessText } from './encoding.ts'
import { bytesOf } from './source.ts'

const IN_1252 = { '€': '\x80', '…': '\x85', '’': '\x92', '“': '\x93', '”': '\x94', '–': '\x96', œ: '\x9c' }
const SAVE = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16, big-endian': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'UTF-16 without a mark': (text) => Buffer.from(text, 'utf16le'),
  'Windows-1252': (text) => Buffer.from([...text].map((each) => IN_1252[each] ?? each).join(''), 'latin1'),
}
const WORDS = [
  'café',
  '€5',
  'Müller',
  '“ok”',
  'naïve – fine',
  '¿qué?',
  'São',
  '£3',
  'it’s',
  'œuvre',
  'Þór',
  '…',
  'plain',
]

test.each(Object.keys(SAVE))('a table in %s reads right, wherever its first accent is', async (saved) => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 3 }),
      fc.constantFrom(0, 0, 300, 20_000),
      async (words, rows) => {
        const text = `task,model,output\n${'t,gpt,12\n'.repeat(rows)}t,m,${words.join(' ')}`
        const streamed = await asUtf8(bytesOf(SAVE[saved](text)))
        expect(decodeText(await streamed.read(0, streamed.size)) === text, words.join()).toBe(true)
        expect(guessText(SAVE[saved](text)) === text, words.join()).toBe(true)
      },
    ),
    { numRuns: 30 },
  )
})

test('a secret is decoded by its mark, and never by a guess', () => {
  for (const saved of ['UTF-8', 'UTF-8 with a mark', 'UTF-16', 'UTF-16, big-endian'])
    expect(decodeText(SAVE[saved]('pässword'))).toBe('pässword')
  expect(decodeText(SAVE['Windows-1252']('pässword'))).toBe('p\uFFFDssword')
})
