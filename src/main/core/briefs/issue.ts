import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { BriefPreview, IssuedBrief } from '#shared/api/briefs.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/result.ts'
import { checkpoint } from '../chain/checkpoint.ts'
import { refuseLeaks, reported } from '../holdouts/gate.ts'
import type { Job } from '../jobs/job.ts'
import { resolvePath } from '../paths.ts'
import { sha256 } from '../signing/canonical.ts'
import { allowedSigners, principalOf, signMessage } from '../signing/ssh-signature.ts'
import { type Owner, readOwner } from '../vault/owner.ts'
import { writeFileAtomically } from '../write-file.ts'
import { type BriefContent, draftBrief } from './content.ts'
import { BRIEF_FILE, BRIEF_NAMESPACE, EVIDENCE_FILE, SIGNATURE_FILE, SIGNERS_FILE } from './manifest.ts'
import { renderMarkdown } from './render-markdown.ts'
import { keepBrief } from './store.ts'
import { strangersIn } from './verify.ts'

export function previewBrief(job: Job, { suite }: Params<'briefs.preview'>): BriefPreview {
  const { db } = job.vault
  const { content, leaks } = db.snapshot((at) => draftBrief(at, suite, job))
  if (leaks.length > 0) return { kind: 'blocked', leaks: reported(leaks) }
  const issuer = { name: readOwner(db).name, issuedAt: job.clock().toISOString(), manifest: null }
  return { kind: 'ready', markdown: renderMarkdown(content, issuer) }
}

export function issueBrief(job: Job, params: Params<'briefs.issue'>): IssuedBrief {
  const { db } = job.vault
  const out = resolvePath(params.out)
  const { content, leaks, handles } = db.snapshot((at) => draftBrief(at, params.suite, job))
  refuseLeaks(leaks)
  prepareFolder(out)
  const owner = readOwner(db)
  const chainHead = db.write(checkpoint).hash
  const files = signedFiles(content, owner, chainHead, job.clock().toISOString())
  db.write((tx) => keepBrief(tx, params.suite, files, handles))
  for (const [name, text] of files) writeFileAtomically(join(out, name), text)
  return { out, files: [...files.keys()], fingerprint: owner.fingerprint, chainHead }
}

function prepareFolder(out: string): void {
  const [stranger] = existsSync(out) ? strangersIn(out, [EVIDENCE_FILE]) : []
  if (stranger) {
    throw new HoldfastError(
      'bad-input',
      `${out} holds other files, such as ${stranger}. A brief vouches for its whole folder, so it needs one of its own.`,
    )
  }
  mkdirSync(out, { recursive: true })
}

function signedFiles(
  content: BriefContent,
  owner: Owner,
  chainHead: string,
  issuedAt: string,
): Map<string, string> {
  const { suite, seals, leaderboard, traces } = content
  const evidence = `${JSON.stringify({ format: 1, suite, issuedAt, chainHead, seals, leaderboard, traces }, null, 1)}\n`
  const principal = principalOf(owner.name)
  const manifest = {
    principal,
    fingerprint: owner.fingerprint,
    chainHead,
    files: new Map([[EVIDENCE_FILE, sha256(evidence)]]),
  }
  const markdown = renderMarkdown(content, { name: owner.name, issuedAt, manifest })
  return new Map([
    [BRIEF_FILE, markdown],
    [SIGNATURE_FILE, signMessage(owner.seed, BRIEF_NAMESPACE, Buffer.from(markdown))],
    [SIGNERS_FILE, allowedSigners(principal, BRIEF_NAMESPACE, owner.publicKey)],
    [EVIDENCE_FILE, evidence],
  ])
}
