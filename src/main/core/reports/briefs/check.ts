import { conclude, lineEndHint } from '#core/lib/signing/signer.ts'
import { allowedSigners, type Bytes } from '#core/lib/signing/ssh-format.ts'
import { checkSignature, fingerprintOf, sha256 } from '#core/lib/signing/web-crypto.ts'
import type { Verification } from '#shared/api/briefs.ts'
import { isFingerprint } from '#shared/model/fingerprint.ts'
import { showTime } from '#shared/text/display.ts'
import type { BriefDocument } from './document/blocks.ts'
import type { Evidence } from './evidence.ts'
import {
  BRIEF_FILE,
  BRIEF_NAMESPACE,
  COUNTERSIGN_NAMESPACE,
  EVIDENCE_FILE,
  isCountersignature,
  type Manifest,
  PDF_FILE,
  parseManifest,
  SIGNATURE_FILE,
  SIGNERS_FILE,
  strangersAmong,
} from './manifest.ts'
import { recompute } from './recompute.ts'

// All of a brief's verification, free of Node: `holdfast verify` and the verifier page both run this.

export interface BriefFolder {
  names: string[]
  read(name: string): Promise<Bytes | null>
}

export interface Expected {
  signer?: string
  countersigner?: string
}

export interface Checked {
  verification: Verification
  /** What the evidence gives, once the brief has been found to say the same. */
  document?: BriefDocument
  evidence?: Evidence
}

const textOf = (bytes: Bytes | null): string =>
  new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes ?? undefined)

/** The signature is checked first, and only then is anything in the brief believed. */
export async function checkBrief(folder: BriefFolder, expected: Expected): Promise<Checked> {
  const fail = (problem: string): Checked => ({
    verification: conclude('brief', null, expected.signer, [problem]),
  })
  const [brief, signature] = [await folder.read(BRIEF_FILE), await folder.read(SIGNATURE_FILE)]
  if (!brief || !signature) return fail(`${brief ? SIGNATURE_FILE : BRIEF_FILE} is missing.`)

  const checked = await checkSignature(textOf(signature), BRIEF_NAMESPACE, brief)
  if (!checked.ok)
    return fail(`${SIGNATURE_FILE} ${checked.reason}.${lineEndHint(textOf(brief), textOf(signature))}`)
  const manifest = parseManifest(textOf(brief))
  if (!manifest)
    return fail(
      `${BRIEF_FILE} has no list of files that this Holdfast can read. It may come from a newer one.`,
    )

  const signer = { principal: manifest.principal, fingerprint: await fingerprintOf(checked.publicKey) }
  const { files, faults } = await readListed(folder, manifest, checked.publicKey)
  const figures = faults.length === 0 ? recompute(textOf(brief), manifest, files) : null
  if (figures?.kind === 'differs') faults.push(figures.problem)
  const seconds = await countersigners(folder, brief, signer.fingerprint, faults)
  const wanted = expected.countersigner
  if (wanted && !seconds.some((second) => isFingerprint(second, wanted)))
    faults.push(`It is not countersigned by ${wanted}.`)

  const recomputed = figures?.kind === 'same' ? figures : null
  const named = recomputed?.evidence.countersigner?.fingerprint
  const superseded = recomputed?.evidence.correction?.supersedes
  const statement = [
    recomputed
      ? `Its figures were recomputed from ${EVIDENCE_FILE}, and agree.`
      : manifest.files.has(EVIDENCE_FILE)
        ? "Its evidence has the first format, so its figures were not recomputed: they are the signer's word."
        : "It ships no evidence, so its figures were not recomputed: they are the signer's word.",
    ...(recomputed && manifest.files.has(PDF_FILE)
      ? [`${PDF_FILE} is as it was signed, but its text was not read.`]
      : []),
    ...(superseded
      ? [`It is a correction, and supersedes the brief issued on ${showTime(superseded.issuedAt)}.`]
      : []),
    ...seconds.map(
      (each) => `Countersigned by ${each}${each === named ? ', the second reviewer whom it names' : ''}.`,
    ),
    ...(named && !seconds.includes(named)
      ? ['The second reviewer whom it names has not countersigned this copy.']
      : []),
  ]
  const concluded = conclude('brief', signer, expected.signer, faults, statement.join('\n'))
  return {
    verification: { ...concluded, recomputed: recomputed !== null, countersigners: seconds },
    document: concluded.ok ? recomputed?.document : undefined,
    evidence: concluded.ok ? recomputed?.evidence : undefined,
  }
}

/** Each file is read once, so that what is recomputed is what was hashed. */
async function readListed(
  folder: BriefFolder,
  manifest: Manifest,
  publicKey: string,
): Promise<{ files: Map<string, string>; faults: string[] }> {
  const [files, faults] = [new Map<string, string>(), [] as string[]]
  if (manifest.fingerprint !== (await fingerprintOf(publicKey)))
    faults.push(`${BRIEF_FILE} names the signer ${manifest.fingerprint}, but another key signed it.`)
  if (
    textOf(await folder.read(SIGNERS_FILE)) !== allowedSigners(manifest.principal, BRIEF_NAMESPACE, publicKey)
  )
    faults.push(`${SIGNERS_FILE} is missing, or does not hold exactly the signer that the brief names.`)
  for (const [name, hash] of manifest.files) {
    const content = await folder.read(name)
    if (!content) faults.push(`${name} is missing.`)
    else if ((await sha256(content)) !== hash) faults.push(`${name} was changed after signing.`)
    else if (name !== PDF_FILE) files.set(name, textOf(content))
  }
  for (const name of strangersAmong(folder.names, manifest.files.keys()))
    if (!isCountersignature(name))
      faults.push(`${name} is not part of the signed brief. Move it out of the folder.`)
  return { files, faults }
}

async function countersigners(
  folder: BriefFolder,
  brief: Bytes,
  signer: string,
  faults: string[],
): Promise<string[]> {
  const found = new Set<string>()
  for (const name of folder.names.filter(isCountersignature).sort()) {
    const checked = await checkSignature(textOf(await folder.read(name)), COUNTERSIGN_NAMESPACE, brief)
    const fingerprint = checked.ok && (await fingerprintOf(checked.publicKey))
    if (!fingerprint) faults.push(`${name} is not an intact countersignature of this brief.`)
    else if (fingerprint === signer)
      faults.push(`${name} is by the brief's own signer, not a second reviewer.`)
    else found.add(fingerprint)
  }
  return [...found]
}
