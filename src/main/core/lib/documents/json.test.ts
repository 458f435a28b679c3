import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { BadInput } from '../errors/bad-input.ts'
import { openDocument } from './document.ts'
import { parseJson } from './parse-json.ts'
import { bytesOf, CHUNK_BYTES } from './source.ts'

async function readAll(text) {
  const document = await openDocument('file.json', bytesOf(Buffer.from(text)))
  if (document.kind === 'list') return Array.fromAsync(document.items(), (item) => item.read())
  return Object.fromEntries(
    await Array.fromAsync(document.keys, async (key) => [key, await document.get(key)]),
  )
}

const value = fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\,:[]{}\né😀'), maxDepth: 3 })
const container = fc.oneof(
  fc.array(value),
  fc.dictionary(fc.string({ unit: fc.constantFrom(...'k"\\:,') }), value),
)

test('a document read piece by piece equals the document parsed whole', () =>
  fc.assert(
    fc.asyncProperty(container, fc.nat(2), async (data, indent) => {
      const text = JSON.stringify(data, null, indent)
      expect(await readAll(text)).toEqual(JSON.parse(text))
    }),
  ))

test('a document cut anywhere is refused with a place', () =>
  fc.assert(
    fc.asyncProperty(container, fc.nat(), async (data, cut) => {
      const text = JSON.stringify(data)
      const error = await readAll(text.slice(0, 1 + (cut % (text.length - 1)))).catch((thrown) => thrown)
      expect(error).toBeInstanceOf(BadInput)
      expect(error.where).toMatch(/line \d+/)
    }),
  ))

test('an escape or a quote on the edge of a chunk is read correctly', async () => {
  for (let shift = 0; shift < 8; shift++) {
    const data = [`${'x'.repeat(CHUNK_BYTES - 8 + shift)}\\"]`, 'next']
    expect(await readAll(JSON.stringify(data))).toEqual(data)
  }
})

test('bare NaN and Infinity are unknown, and the same words in a string are kept', () => {
  expect(parseJson('[NaN, -Infinity, "NaN \\" Infinity", Infinity]')).toEqual([
    null,
    null,
    'NaN " Infinity',
    null,
  ])
})

test.each([
  ['{\n"a": 1,\n"b": {\n"c" 2}}', 'line 4'],
  ['[\n1,\n\n,2]', 'line 4'],
  ['{"a": 1,\n}', 'line 2'],
  ['[1]\nmore', 'after line 1'],
])('%j is refused at %s', async (text, where) => {
  await expect(readAll(text)).rejects.toMatchObject({ where })
})

test('nesting past the limit is refused', async () => {
  await expect(readAll('['.repeat(100_000))).rejects.toThrow('nested more than 200')
  expect(() => parseJson(`${'['.repeat(100_000)}${']'.repeat(100_000)}`)).toThrow('nested more than 200')
})
