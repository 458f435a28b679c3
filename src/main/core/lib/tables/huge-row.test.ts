import { expect, test } from 'vitest'
import { bytesOf } from '../documents/source.ts'
import { refuseHugeRow } from './huge-row.ts'

const scan = (text) =>
  refuseHugeRow(bytesOf(Buffer.from(text)), 0, ',', 20).then(
    () => 'fits',
    ({ where }) => where,
  )

test.each([
  [`a,b\r\nc,${'x'.repeat(30)}\r\n`, 'row 2 under the header'],
  [`a,"${'x""\n'.repeat(8)}"\n`, 'row 1 under the header'],
  ['a,"b\nc"\n'.repeat(9), 'fits'],
  [`a,5" nail\n${'b,c\n'.repeat(9)}`, 'fits'],
  [`a,b""c\n${'b,c\n'.repeat(9)}`, 'fits'],
])('%j: %s', async (text, expected) => {
  expect(await scan(text)).toBe(expected)
})
