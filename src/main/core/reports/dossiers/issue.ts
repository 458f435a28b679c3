import { vaultCorpus } from '#core/benchmark/holdouts/corpus.ts'
import { recordExposure } from '#core/benchmark/holdouts/exposures.ts'
import { findLeaks, refuseLeaks } from '#core/benchmark/holdouts/gate.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { requireOwnFolder, signFolder, writeFolder } from '#core/lib/signing/folder-on-disk.ts'
import { principalOf } from '#core/lib/signing/ssh-format.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { IssuedDossier } from '#shared/api/audit.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { chainOf, draftDossier, passagesOf } from './content.ts'
import { DOSSIER_FILES, DOSSIER_FOLDER, DOSSIER_FORMAT, DOSSIER_PAGE, type Dossier } from './format.ts'
import { renderDossier } from './render.ts'
import { firstBreak } from './verify.ts'

/**
 * A holdout's dossier is always an exposure: even under a handle, the times in its chain and the hashes of its inputs
 * would let a provider match it to a prompt that it was sent. Every other holdout is kept out by the gate.
 */
export function issueDossier(job: Job, { suite, to, ...params }: Params<'audit.dossier'>): IssuedDossier {
  const { db } = job.vault
  const out = resolvePath(params.out)
  const task = requireTask(db, requireSuite(db, suite).id, params.task)
  const exposed = task.packet.split === 'holdout'
  if (exposed && to === undefined)
    throw new HoldfastError('bad-input', {
      message: `${task.id} is a holdout, so its dossier is an exposure.`,
      remedy: { code: 'name-dossier-recipient' },
    })
  const content = db.snapshot((at) => draftDossier(at, suite, task, job))
  const broken = firstBreak(chainOf(db, task.taskRef))
  if (broken)
    throw new HoldfastError('blocked', {
      message: `Nothing was signed. ${broken}`,
      remedy: { code: 'check-vault' },
    })
  const corpus = vaultCorpus(db, { suite, disclosed: exposed ? task.id : undefined }, job)
  refuseLeaks(findLeaks(passagesOf(content), corpus))
  requireOwnFolder(DOSSIER_FOLDER, out)
  if (exposed && to !== undefined)
    db.write((tx) => recordExposure(tx, task, { kind: 'export', recipient: to, reason: 'Given its dossier' }))

  const { name, fingerprint, seed, publicKey } = readOwner(db)
  const principal = principalOf(name)
  const dossier: Dossier = {
    format: DOSSIER_FORMAT,
    issuedAt: job.clock().toISOString(),
    signer: { name, principal, fingerprint },
    ...content,
    chain: chainOf(db, task.taskRef),
  }
  const page = renderDossier(dossier)
  const json = `${JSON.stringify({ ...dossier, pageSha256: sha256(page) }, null, 1)}\n`
  const files = signFolder(
    DOSSIER_FOLDER,
    { seed, publicKey, principal },
    json,
    new Map([[DOSSIER_PAGE, page]]),
  )
  writeFolder(DOSSIER_FOLDER, out, files, exposed ? 0o600 : 0o644)
  return { out, files: DOSSIER_FILES, fingerprint, links: dossier.chain.links.length, exposed }
}
