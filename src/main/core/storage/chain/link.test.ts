import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { canonicalJson, sha384 } from '#core/lib/signing/canonical.ts'
import { digestContent, GENESIS, hashLink } from './link.ts'

test("a link's hashes are those of RFC 8785 canonical JSON", () => {
  const text = fc.string({ unit: 'binary' })
  const cell = fc.oneof(text, fc.double({ noNaN: true, noDefaultInfinity: true }), fc.constant(null))
  return fc.assert(
    fc.property(
      fc.dictionary(fc.oneof(text, fc.nat().map(String)), cell),
      fc.nat(),
      text,
      (row, seq, kind) => {
        const salt = Buffer.alloc(16, seq)
        const content = Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null))
        const digest = digestContent(row, salt)
        expect(digest).toBe(sha384(canonicalJson({ salt: salt.toString('hex'), content })))
        const link = { seq, at: '2026-01-01T00:00:00.000Z', kind, digest, previous: GENESIS }
        expect(hashLink(link)).toBe(sha384(canonicalJson(link)))
      },
    ),
  )
})
