import type { Verification } from '#shared/api/briefs.ts'
import { isFingerprint } from '#shared/model/fingerprint.ts'

/**
 * The result of a verification. The signer is confirmed only by `expected`, a fingerprint from another route than the
 * document.
 */
export function conclude(
  kind: Verification['kind'],
  signer: Verification['signer'],
  expected: string | undefined,
  faults: string[],
  statement: string | null = null,
): Verification {
  const isOther = expected !== undefined && signer !== null && !isFingerprint(signer.fingerprint, expected)
  // The message omits the fingerprint. Otherwise users would paste it back instead of asking the sender.
  const problems = isOther
    ? [
        ...faults,
        `It is signed by another key than ${expected}. Ask the sender for their fingerprint again, by another route than the file.`,
      ]
    : faults
  const ok = problems.length === 0
  return {
    ok,
    kind,
    statement: ok ? statement : null,
    signer,
    signerConfirmed: ok && expected !== undefined,
    problems,
  }
}

/** Mail and Git turn line ends into Windows' own, which fails a signature. */
export function lineEndHint(...texts: string[]): string {
  return texts.some((text) => text.includes('\r\n'))
    ? ' The line ends were changed on the way; ask for the files in a zip archive.'
    : ''
}
