import type { Verification } from './api/briefs.ts'

export function verificationSummary(verification: Verification): string {
  return [verdict(verification), verification.statement].filter(Boolean).join('\n')
}

function verdict({ ok, kind, signer, signerConfirmed }: Verification): string {
  if (!ok) return `This ${kind} does not verify.`
  if (signerConfirmed) return `Verified: the ${kind} is intact, and signed by ${signer?.fingerprint}.`
  return `The ${kind} is intact, but the signer is unconfirmed: it is signed by ${signer?.fingerprint}. Compare that with the fingerprint that its sender gave you.`
}
