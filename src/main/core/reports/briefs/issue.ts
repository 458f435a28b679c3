import { refuseLeaks, reported } from '#core/benchmark/holdouts/gate.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { type FolderFiles, signFolder, writeFolder } from '#core/lib/signing/folder-on-disk.ts'
import { principalOf } from '#core/lib/signing/ssh-format.ts'
import { scanTraces } from '#core/review/findings/scan.ts'
import { checkpoint } from '#core/storage/chain/checkpoint.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { BriefPreview, IssuedBrief } from '#shared/api/briefs.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { anonymise } from './anonymise.ts'
import type { BriefDocument } from './document/blocks.ts'
import { composeBrief } from './document/compose.ts'
import { contentOf } from './document/content.ts'
import { readDraft, startingDraft } from './drafts.ts'
import { evidenceSchema, writeEvidence } from './evidence.ts'
import type { Figures } from './figures.ts'
import { type Gathered, gatherEvidence } from './gather.ts'
import { BRIEF_FOLDER, EVIDENCE_FILE, HTML_FILE, PDF_FILE } from './manifest.ts'
import { exposeToOwner, requireClientsFolder } from './recipient.ts'
import { renderBody, renderHtml } from './render-html.ts'
import { renderMarkdown } from './render-markdown.ts'
import { clientsOf, keepBrief, refuseIfSuperseded, summaryOf } from './store.ts'

export interface PreparedBrief extends Gathered {
  signerName: string
  /** Data alone, since it passes between threads. */
  figures: Omit<Figures, 'nameOf'>
  document: BriefDocument
  html: string
}

function prepare(
  job: Job,
  { suite, only, draft = {}, anonymous, corrects, owner }: Params<'briefs.preview'>,
): Omit<PreparedBrief, 'html'> {
  if (anonymous && owner)
    throw new HoldfastError('bad-input', "An owner's edition names its recipient, so it can't be anonymous.")
  if (anonymous && corrects)
    throw new HoldfastError(
      'bad-input',
      "A correction names the brief that it supersedes, so it can't be anonymous.",
    )
  scanTraces(job, { suite })
  const given = Object.fromEntries(Object.entries(draft).filter(([, text]) => text !== undefined))
  const gathered = job.vault.db.snapshot((db) =>
    gatherEvidence(
      db,
      suite,
      { ...startingDraft(db, suite, corrects?.number), ...given, corrects, anonymous, only, owner },
      job.clock(),
      job,
    ),
  )
  // Parsed as a verifier will parse it, so that no brief is issued which it can't read.
  const evidence = evidenceSchema.parse(gathered.evidence)
  const told = anonymous
    ? anonymise(evidence, [readDraft(job.vault.db, suite).client, ...clientsOf(job.vault.db, suite)])
    : evidence
  const content = contentOf(told, anonymous ?? false)
  const { nameOf: _, ...figures } = content.figures
  return {
    ...gathered,
    evidence,
    signerName: told.issuer.name,
    figures,
    document: composeBrief(content, gathered.pictures),
  }
}

export function previewBrief(job: Job, params: Params<'briefs.preview'>): BriefPreview {
  const { document, figures, leaks, warnings } = prepare(job, params)
  if (leaks.length > 0) return { kind: 'blocked', leaks: reported(leaks) }
  return {
    kind: 'ready',
    status: figures.status,
    markdown: renderMarkdown(document, null),
    html: renderBody(document),
    models: figures.models.map(({ model }) => model),
    warnings,
  }
}

/** The first half of issuing, which writes nothing. A host prints the PDF between the two. */
export function prepareBrief(job: Job, params: Params<'briefs.issue'>): PreparedBrief {
  const prepared = prepare(job, params)
  refuseLeaks(prepared.leaks)
  requireClientsFolder(
    job.vault.db,
    resolvePath(params.out),
    prepared.evidence.prose.client,
    Boolean(params.owner),
  )
  return { ...prepared, html: renderHtml(prepared.document) }
}

export function issueBrief(
  job: Job,
  {
    printed,
    ...params
  }: Params<'briefs.issue'> & { printed?: { prepared: PreparedBrief; pdf?: Uint8Array } },
): IssuedBrief {
  const { db } = job.vault
  const { evidence, figures, document, key, signerName, html, pictures, warnings } =
    printed?.prepared ?? prepareBrief(job, params)
  const owner = readOwner(db)
  if (owner.fingerprint !== evidence.issuer.fingerprint)
    throw new HoldfastError('cancelled', 'Another vault was opened, so the brief was not signed.')
  job.progress({ label: 'Signing', done: 0, total: 1 })
  const chainHead = db.write(checkpoint).hash
  const beside: FolderFiles = new Map([[HTML_FILE, html], ...chartsOf(document)])
  for (const [name, { bytes }] of pictures) beside.set(name, Buffer.from(bytes))
  if (printed?.pdf) beside.set(PDF_FILE, Buffer.from(printed.pdf))
  if (!params.anonymous)
    beside.set(EVIDENCE_FILE, Buffer.from(writeEvidence({ ...evidence, chainHead }, figures.stated)))
  const principal = principalOf(signerName)
  const markdown = renderMarkdown(document, {
    principal,
    fingerprint: owner.fingerprint,
    chainHead,
    form: params.anonymous ? 'anonymous' : 'full',
    files: new Map([...beside].map(([name, content]) => [name, sha256(content)])),
  })
  const files = signFolder(BRIEF_FOLDER, { ...owner, principal }, markdown, beside)
  const summary = summaryOf(evidence, figures, params.anonymous ?? false)
  const supersedes = params.corrects?.number ?? null
  const number = db.write((tx) => {
    if (supersedes) refuseIfSuperseded(tx, params.suite, supersedes)
    exposeToOwner(tx, evidence, key)
    return keepBrief(tx, params.suite, files, { ...summary, supersedes }, key)
  })
  const out = resolvePath(params.out)
  writeFolder(BRIEF_FOLDER, out, files)
  return {
    out,
    files: [...files.keys()],
    fingerprint: owner.fingerprint,
    chainHead,
    number,
    status: figures.status,
    client: summary.client,
    supersedes,
    warnings,
  }
}

/** The Markdown's charts, by their files' names. */
function chartsOf({ blocks }: BriefDocument): [string, string][] {
  return blocks.flatMap((block) => (block.kind === 'chart' ? [[`${block.name}.svg`, `${block.svg}\n`]] : []))
}
