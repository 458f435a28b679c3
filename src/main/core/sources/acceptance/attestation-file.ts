import { z } from 'zod'
import { taskDigest } from '#core/benchmark/tasks/attestations.ts'
import { readLimited } from '#core/benchmark/tasks/task-files.ts'
import { decodeText } from '#core/lib/documents/decode.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { checkSignedJson, signJson } from '#core/lib/signing/signed-json.ts'
import { conclude } from '#core/lib/signing/signer.ts'
import { fingerprintOf } from '#core/lib/signing/ssh-signature.ts'
import { label } from '#shared/api/method.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { ROLES } from '#shared/model/acceptance.ts'
import type { TaskPacket } from '#shared/model/task.ts'

const NAMESPACE = 'holdfast-attestation'

/** It names no suite, task or test, so it can travel by any route. */
const attestationFile = z.strictObject({
  format: z.literal('holdfast-attestation-1'),
  attestation: z.strictObject({
    role: z.enum(ROLES),
    name: label,
    environment: label,
    signedAt: z.iso.datetime(),
    salt: z.string(),
    /** `outcomes` has a 1 or a 0 for each test of each solution. */
    tasks: z.array(
      z.strictObject({
        digest: z.string(),
        ok: z.boolean(),
        outcomes: z
          .string()
          .regex(/^[01]*$/)
          .optional(),
      }),
    ),
  }),
  signature: z.string(),
})

export type AttestationBody = z.output<typeof attestationFile>['attestation']

export function saltedDigest(salt: string, packet: TaskPacket): string {
  return sha256(`${salt} ${taskDigest(packet)}`)
}

export function signedAttestation(seed: Buffer, attestation: AttestationBody): string {
  const signature = signJson(seed, NAMESPACE, attestation)
  return `${JSON.stringify({ format: 'holdfast-attestation-1', attestation, signature }, null, 2)}\n`
}

export interface SignedAttestation {
  file: string
  text: string
  attestation: AttestationBody
  /** What to call the signer. */
  name: string
  fingerprint: string
}

export function readAttestation(file: string, signer: string | undefined): SignedAttestation {
  return checkAttestation(file, decodeText(readLimited(file)), signer)
}

/** Refuses a text that was altered, or that another than `signer` signed. */
export function checkAttestation(file: string, text: string, signer: string | undefined): SignedAttestation {
  const { attestation, signature } = parsed(file, text)
  const checked = checkSignedJson(signature, NAMESPACE, attestation)
  if (!checked.ok)
    throw new HoldfastError('blocked', `${file} was not accepted: its signature ${checked.reason}.`)
  const fingerprint = fingerprintOf(checked.publicKey)
  const { problems } = conclude('seal', { principal: null, fingerprint }, signer, [])
  if (problems.length > 0)
    throw new HoldfastError('blocked', `${file} was not accepted. ${problems.join(' ')}`)
  return { file, text, attestation, name: attestation.name, fingerprint }
}

function parsed(file: string, text: string): z.output<typeof attestationFile> {
  try {
    return attestationFile.parse(JSON.parse(text))
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : []
    const cause = issue ? `${issue.path.join('.') || 'its top'} is not as expected` : 'it is not JSON'
    throw new HoldfastError(
      'bad-input',
      `${file} is not an attestation from "holdfast suite attest": ${cause}.`,
    )
  }
}
