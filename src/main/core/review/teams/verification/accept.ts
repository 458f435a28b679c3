import { resolvePath } from '#core/lib/files/paths.ts'
import { recordAttestation } from '#core/sources/acceptance/attest.ts'
import { readAttestation } from '#core/sources/acceptance/attestation-file.ts'
import { chosenTasks } from '#core/sources/acceptance/each-task.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { refuseIfRevoked } from '../revocations.ts'

export async function acceptAttestation(
  job: Job,
  { suite, path, signer }: Params<'suites.accept'>,
): Promise<Output<'suites.accept'>> {
  const { db } = job.vault
  const signed = readAttestation(resolvePath(path), signer)
  refuseIfRevoked(db, signed.fingerprint, `${signed.file} was not accepted`)
  const recorded = await recordAttestation(job, suite, chosenTasks(db, suite, undefined), signed)
  return { ...recorded, signerConfirmed: signer !== undefined }
}
