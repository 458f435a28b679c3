import { expect, test } from 'vitest'
import { spokenFingerprint } from '#shared/model/fingerprint.ts'
import { conclude } from './signer.ts'

const [own, other] = ['A', 'B'].map((letter) => `SHA256:${letter.repeat(21)}${'x'.repeat(21)}Q`)

test.each([
  [own, true],
  [`${own.slice(7)}=`, true],
  [spokenFingerprint(own), true],
  [other, false],
  [spokenFingerprint(other), false],
  [spokenFingerprint(own).slice(0, -1), false],
  ['', false],
])('the fingerprint "%s" confirms the signer: %s', (typed, ok) => {
  const signer = { principal: 'lab', fingerprint: own }
  expect(conclude('brief', signer, typed, [])).toMatchObject({ ok, signerConfirmed: ok })
})
