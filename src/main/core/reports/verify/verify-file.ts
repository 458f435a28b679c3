import { statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { verifySealed } from '#core/benchmark/seals/verify.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import type { Context } from '#core/storage/features/context.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { VerifyOrder } from '../briefs/verify.ts'
import { isEncrypted } from '../challenges/format.ts'
import { dossierAt, verifyDossier } from '../dossiers/verify.ts'

export const verifyBriefJob = asJob(async () => {
  const { verifyBrief } = await import('../briefs/verify.ts')
  return (_, order: VerifyOrder) => verifyBrief(order)
})

/** Finds out whether a path is a brief, a dossier, a challenge's answer, a seal or a disclosure, and verifies it. */
export async function verifyFile(
  { ports, unlocked, runJob }: Context,
  { path, signer, countersigner, seal, brief, key, out, job }: Params<'briefs.verify'>,
): Promise<Output<'briefs.verify'>> {
  const target = resolvePath(path)
  const dossier = dossierAt(target)
  const folder = statSync(target).isDirectory()
    ? target
    : /^brief\.(md|html$|pdf$)/.test(basename(target)) && dirname(target)
  if (countersigner && (dossier || !folder))
    throw new HoldfastError('bad-input', 'Only a brief can have a countersigner.')
  const heldSeal = seal && resolvePath(seal)
  const held = brief && resolvePath(brief)
  if (!dossier && !folder && isEncrypted(target)) {
    const { verifyAnswer } = await import('../challenges/verify.ts')
    return verifyAnswer(target, { signer, seal: heldSeal, brief: held, key, out })
  }
  if (key || out)
    throw new HoldfastError(
      'bad-input',
      `${target} is not the answer to a challenge, so it takes no key and unpacks nothing.`,
    )
  if (brief && (dossier || !folder))
    throw new HoldfastError(
      'bad-input',
      'Only a brief, or the answer to a challenge, is checked against a brief.',
    )
  if (dossier) return verifyDossier(dossier, signer, seal)
  if (!folder) return verifySealed(target, signer, heldSeal)
  const order = { folder, signer, countersigner, seal: heldSeal, earlier: held }
  // Recomputing a large brief would hold up a window. A job needs a vault, which a buyer may not have.
  if (ports.window && unlocked.isOpen()) return runJob(verifyBriefJob, { ...order, job })
  return (await import('../briefs/verify.ts')).verifyBrief(order)
}
