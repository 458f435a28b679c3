import { join } from 'node:path'
import { resolvePath } from '#core/lib/files/paths.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { readIfFile } from '#core/lib/signing/folder-on-disk.ts'
import { signMessage } from '#core/lib/signing/ssh-signature.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { BRIEF_FILE, COUNTERSIGN_NAMESPACE } from './manifest.ts'
import { verifyBrief } from './verify.ts'

/** Adds this vault's owner's signature to another's brief, once that verifies. */
export async function countersignBrief(
  job: Job,
  { path, signer }: Params<'briefs.countersign'>,
): Promise<Output<'briefs.countersign'>> {
  const folder = resolvePath(path)
  const { seed, fingerprint } = readOwner(job.vault.db)
  // Read once, so that the bytes that are signed are the ones that were verified.
  const brief = readIfFile(join(folder, BRIEF_FILE))
  const verification = await verifyBrief({ folder, signer }, (name) =>
    name === BRIEF_FILE ? brief : readIfFile(join(folder, name)),
  )
  if (!verification.ok || !brief)
    throw new HoldfastError(
      'blocked',
      `Not countersigned, because the brief does not verify. ${verification.problems.join(' ')}`,
    )
  if (verification.signer?.fingerprint === fingerprint)
    throw new HoldfastError(
      'bad-input',
      'You signed this brief. A second reviewer countersigns it from their own vault.',
    )
  const file = join(folder, `countersignature-${sha256(fingerprint).slice(0, 8)}.sig`)
  writeFileAtomically(file, signMessage(seed, COUNTERSIGN_NAMESPACE, brief))
  return { file, fingerprint }
}
