import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { vaultCorpus } from '#core/benchmark/holdouts/corpus.ts'
import { recordExposure } from '#core/benchmark/holdouts/exposures.ts'
import { findLeaks, refuseLeaks } from '#core/benchmark/holdouts/gate.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { allowedSigners, principalOf } from '#core/lib/signing/ssh-format.ts'
import { signMessage } from '#core/lib/signing/ssh-signature.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { IssuedDossier } from '#shared/api/audit.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { chainOf, draftDossier, passagesOf } from './content.ts'
import {
  DOSSIER_FILE,
  DOSSIER_FILES,
  DOSSIER_FORMAT,
  DOSSIER_NAMESPACE,
  DOSSIER_PAGE,
  DOSSIER_SIGNATURE,
  DOSSIER_SIGNERS,
  type Dossier,
} from './format.ts'
import { renderDossier } from './render.ts'
import { firstBreak, strangersBesideDossier } from './verify.ts'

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
    throw new HoldfastError(
      'bad-input',
      `${task.id} is a holdout, so its dossier is an exposure. Name its recipient, with --to on the command line.`,
    )
  const content = db.snapshot((at) => draftDossier(at, suite, task, job))
  const broken = firstBreak(chainOf(db, task.taskRef))
  if (broken) throw new HoldfastError('blocked', `Nothing was signed. ${broken} Run "holdfast check".`)
  const corpus = vaultCorpus(db, { suite, disclosed: exposed ? task.id : undefined }, job)
  refuseLeaks(findLeaks(passagesOf(content), corpus))
  prepareFolder(out)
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
  const files = {
    [DOSSIER_PAGE]: page,
    [DOSSIER_FILE]: json,
    [DOSSIER_SIGNATURE]: signMessage(seed, DOSSIER_NAMESPACE, Buffer.from(json)),
    [DOSSIER_SIGNERS]: allowedSigners(principal, DOSSIER_NAMESPACE, publicKey),
  }
  for (const [file, text] of Object.entries(files))
    writeFileAtomically(join(out, file), text, exposed ? 0o600 : 0o644)
  return { out, files: DOSSIER_FILES, fingerprint, links: dossier.chain.links.length, exposed }
}

function prepareFolder(out: string): void {
  const [stranger] = existsSync(out) ? strangersBesideDossier(out) : []
  if (stranger)
    throw new HoldfastError(
      'bad-input',
      `${out} holds other files, such as ${stranger}. A dossier needs a folder of its own.`,
    )
  mkdirSync(out, { recursive: true })
}
