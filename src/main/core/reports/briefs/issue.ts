import { refuseLeaks, reported } from '#core/benchmark/holdouts/gate.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { allowedSigners, principalOf } from '#core/lib/signing/ssh-format.ts'
import { signMessage } from '#core/lib/signing/ssh-signature.ts'
import { checkpoint } from '#core/storage/chain/checkpoint.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { type Owner, readOwner } from '#core/storage/vault/owner.ts'
import type { BriefPreview, BriefStatus, IssuedBrief } from '#shared/api/briefs.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { anonymise } from './anonymise.ts'
import type { BriefDocument } from './document/blocks.ts'
import { composeBrief } from './document/compose.ts'
import { readDraft, startingDraft } from './drafts.ts'
import { evidenceSchema, leaderboardOf, writeEvidence } from './evidence.ts'
import { requireOwnFolder, writeFolder } from './folder.ts'
import { formsOf } from './forms.ts'
import { type Gathered, gatherEvidence } from './gather.ts'
import {
  BRIEF_FILE,
  BRIEF_NAMESPACE,
  EVIDENCE_FILE,
  PDF_FILE,
  SIGNATURE_FILE,
  SIGNERS_FILE,
} from './manifest.ts'
import { renderBody } from './render-html.ts'
import { renderMarkdown } from './render-markdown.ts'
import { type BriefFiles, clientsOf, keepBrief, refuseIfSuperseded, summaryOf } from './store.ts'

export interface Prepared extends Gathered {
  signerName: string
  leaderboard: Leaderboard
  document: BriefDocument & { status: BriefStatus }
}

function prepare(job: Job, { suite, draft = {}, anonymous, corrects }: Params<'briefs.preview'>): Prepared {
  if (anonymous && corrects)
    throw new HoldfastError(
      'bad-input',
      "A correction names the brief that it supersedes, so it can't be anonymous.",
    )
  const given = Object.fromEntries(Object.entries(draft).filter(([, text]) => text !== undefined))
  const gathered = job.vault.db.snapshot((db) =>
    gatherEvidence(
      db,
      suite,
      { ...startingDraft(db, suite, corrects?.number), ...given, corrects },
      job.clock(),
      job,
    ),
  )
  // Parsed as a verifier will parse it, so that no brief is issued which it can't read.
  const evidence = evidenceSchema.parse(gathered.evidence)
  const told = anonymous
    ? anonymise(evidence, [readDraft(job.vault.db, suite).client, ...clientsOf(job.vault.db, suite)])
    : evidence
  const leaderboard = leaderboardOf(told)
  return {
    ...gathered,
    evidence,
    signerName: told.issuer.name,
    leaderboard,
    document: composeBrief(told, leaderboard, anonymous),
  }
}

export function previewBrief(job: Job, params: Params<'briefs.preview'>): BriefPreview {
  const { document, leaks } = prepare(job, params)
  if (leaks.length > 0) return { kind: 'blocked', leaks: reported(leaks) }
  return {
    kind: 'ready',
    status: document.status,
    markdown: renderMarkdown(document, null),
    html: renderBody(document),
  }
}

/** The first half of issuing, which writes nothing. A host prints the PDF between the two. */
export function prepareBrief(job: Job, params: Params<'briefs.issue'>): Prepared {
  const prepared = prepare(job, params)
  refuseLeaks(prepared.leaks)
  requireOwnFolder(resolvePath(params.out))
  return prepared
}

export function issueBrief(
  job: Job,
  { printed, ...params }: Params<'briefs.issue'> & { printed?: { prepared: Prepared; pdf: Uint8Array } },
): IssuedBrief {
  const { db } = job.vault
  const { evidence, leaderboard, document, key, signerName } = printed?.prepared ?? prepareBrief(job, params)
  const owner = readOwner(db)
  if (owner.fingerprint !== evidence.issuer.fingerprint)
    throw new HoldfastError('cancelled', 'Another vault was opened, so the brief was not signed.')
  job.progress({ label: 'Signing', done: 0, total: 1 })
  const chainHead = db.write(checkpoint).hash
  const beside: BriefFiles = new Map(formsOf(document))
  if (printed) beside.set(PDF_FILE, Buffer.from(printed.pdf))
  if (!params.anonymous) beside.set(EVIDENCE_FILE, writeEvidence({ ...evidence, chainHead }, leaderboard))
  const files = signed(document, beside, { ...owner, name: signerName }, chainHead)
  const summary = summaryOf(evidence, leaderboard, document.status, params.anonymous ?? false)
  const supersedes = params.corrects?.number ?? null
  const number = db.write((tx) => {
    if (supersedes) refuseIfSuperseded(tx, params.suite, supersedes)
    return keepBrief(tx, params.suite, files, { ...summary, supersedes }, key)
  })
  const out = resolvePath(params.out)
  writeFolder(out, files)
  return {
    out,
    files: [...files.keys()],
    fingerprint: owner.fingerprint,
    chainHead,
    number,
    status: document.status,
    client: summary.client,
    supersedes,
  }
}

function signed(document: BriefDocument, beside: BriefFiles, owner: Owner, chainHead: string): BriefFiles {
  const principal = principalOf(owner.name)
  const hashes = new Map([...beside].map(([name, content]) => [name, sha256(content)]))
  const markdown = renderMarkdown(document, {
    principal,
    fingerprint: owner.fingerprint,
    chainHead,
    files: hashes,
  })
  return new Map([
    [BRIEF_FILE, markdown],
    [SIGNATURE_FILE, signMessage(owner.seed, BRIEF_NAMESPACE, Buffer.from(markdown))],
    [SIGNERS_FILE, allowedSigners(principal, BRIEF_NAMESPACE, owner.publicKey)],
    ...beside,
  ])
}
