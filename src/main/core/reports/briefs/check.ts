import { decodeText } from '#core/lib/documents/decode.ts'
import { checkSignedFolder, exactText, type FolderReader } from '#core/lib/signing/signed-folder.ts'
import { conclude } from '#core/lib/signing/signer.ts'
import type { ByteArray } from '#core/lib/signing/ssh-format.ts'
import { checkSignature, fingerprintOf } from '#core/lib/signing/web-crypto.ts'
import type { Verification } from '#shared/api/briefs.ts'
import { isFingerprint } from '#shared/model/fingerprint.ts'
import { showTime } from '#shared/text/display.ts'
import type { Evidence } from './evidence.ts'
import {
  BRIEF_FOLDER,
  type BriefManifest,
  COUNTERSIGN_NAMESPACE,
  EVIDENCE_FILE,
  isCountersignature,
} from './manifest.ts'
import { recompute } from './recompute.ts'
import { resultsTable } from './results-table.ts'

// All of a brief's verification, free of Node: `holdfast verify` and the verifier page both run this.

export interface Expected {
  signer?: string
  countersigner?: string
}

export interface Checked {
  verification: Verification
  /** Once its figures were recomputed, and agree. */
  evidence?: Evidence
}

export async function checkBrief(folder: FolderReader, expected: Expected): Promise<Checked> {
  const checked = await checkSignedFolder(BRIEF_FOLDER, folder)
  if (checked.kind === 'unsigned')
    return { verification: conclude('brief', null, expected.signer, [checked.fault]) }

  const { signed, signer, manifest, files, faults } = checked
  const json = files.get(EVIDENCE_FILE)
  const outcome =
    faults.length === 0 ? recompute(decodeText(signed), manifest, json && decodeText(json)) : null
  if (outcome?.kind === 'differs') faults.push(outcome.problem)
  const seconds = await countersigners(folder, signed, signer.fingerprint, faults)
  const wanted = expected.countersigner
  if (wanted && !seconds.some((second) => isFingerprint(second, wanted)))
    faults.push(`It is not countersigned by ${wanted}.`)

  const recomputed = outcome?.kind === 'same' ? outcome : undefined
  const statement = statementOf(manifest, recomputed?.evidence, seconds)
  const verification = {
    ...conclude('brief', signer, expected.signer, faults, statement),
    recomputed: recomputed !== undefined,
    countersigners: seconds,
  }
  if (!verification.ok || !recomputed) return { verification }
  const { evidence, figures } = recomputed
  const results = {
    format: evidence.format,
    status: figures.status,
    choice: figures.choice,
    narrowed: evidence.comparison.narrowed,
    ...resultsTable(figures),
  }
  return { verification: { ...verification, results }, evidence }
}

function statementOf(manifest: BriefManifest, recomputed: Evidence | undefined, seconds: string[]): string {
  const named = recomputed?.countersigner?.fingerprint
  const superseded = recomputed?.correction?.supersedes
  const unchecked = manifest.files.has(EVIDENCE_FILE)
    ? 'Its evidence has the first format'
    : 'It ships no evidence'
  return [
    recomputed
      ? `Its figures were recomputed from ${EVIDENCE_FILE}, and agree with those there and in its table of results.`
      : `${unchecked}, so its figures were not recomputed: they are the signer's word.`,
    recomputed &&
      'Its prose, its other tables, its charts, and its HTML and any PDF are covered by the signature alone.',
    superseded && `It is a correction, and supersedes the brief issued on ${showTime(superseded.issuedAt)}.`,
    ...seconds.map(
      (each) => `Countersigned by ${each}${each === named ? ', the second reviewer whom it names' : ''}.`,
    ),
    named && !seconds.includes(named) && 'The second reviewer whom it names has not countersigned this copy.',
  ]
    .filter(Boolean)
    .join('\n')
}

async function countersigners(
  folder: FolderReader,
  brief: ByteArray,
  signer: string,
  faults: string[],
): Promise<string[]> {
  const found = new Set<string>()
  for (const name of folder.names.filter(isCountersignature).sort()) {
    const checked = await checkSignature(exactText(await folder.read(name)), COUNTERSIGN_NAMESPACE, brief)
    const fingerprint = checked.ok && (await fingerprintOf(checked.publicKey))
    if (!fingerprint) faults.push(`${name} is not an intact countersignature of this brief.`)
    else if (fingerprint === signer)
      faults.push(`${name} is by the brief's own signer, not a second reviewer.`)
    else found.add(fingerprint)
  }
  return [...found]
}
