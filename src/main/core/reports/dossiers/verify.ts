import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { namesIn } from '#core/lib/files/names-in.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { conclude, lineEndHint } from '#core/lib/signing/signer.ts'
import { allowedSigners } from '#core/lib/signing/ssh-format.ts'
import { checkSignature, fingerprintOf } from '#core/lib/signing/ssh-signature.ts'
import { GENESIS, hashLink } from '#core/storage/chain/link.ts'
import type { Verification } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { qualityOf } from '#shared/model/audit.ts'
import { counted, showScore } from '#shared/text/display.ts'
import { BRIEF_FILE } from '../briefs/manifest.ts'
import {
  checkedPart,
  DOSSIER_FILE,
  DOSSIER_FILES,
  DOSSIER_NAMESPACE,
  DOSSIER_PAGE,
  DOSSIER_SIGNATURE,
  DOSSIER_SIGNERS,
  type DossierChain,
} from './format.ts'

const MAX_BYTES = 256 * 2 ** 20
const NAMED_FILES = [DOSSIER_FILE, DOSSIER_SIGNATURE, DOSSIER_PAGE]

/** The dossier's folder, if the path is one or names a file of one. */
export function dossierAt(path: string): string | null {
  if (NAMED_FILES.includes(basename(path)) && statSync(path).isFile()) return dirname(path)
  // A brief's folder is judged as a brief, whatever else was put in it.
  if (existsSync(join(path, BRIEF_FILE))) return null
  return NAMED_FILES.some((name) => existsSync(join(path, name))) ? path : null
}

export function strangersBesideDossier(folder: string): string[] {
  return namesIn(folder).filter((name) => !DOSSIER_FILES.includes(name))
}

export function firstBreak({ head, links }: DossierChain): string | null {
  let previous = GENESIS
  for (const [index, link] of links.entries()) {
    if (link.seq !== index + 1) return `Link ${index + 1} of the chain is missing.`
    if (hashLink({ ...link, previous }) !== link.hash)
      return `Link ${link.seq} of the chain is broken: its hash does not match.`
    previous = link.hash
  }
  return previous === head
    ? null
    : `Link ${links.length + 1} of the chain is missing: it ends before its head.`
}

/** Needs no vault. The chain is walked even under a failed signature, to say where the change is. */
export function verifyDossier(folder: string, expectedSigner?: string, heldSeal?: string): Verification {
  if (heldSeal)
    throw new HoldfastError('bad-input', 'Only a brief or a disclosure can be checked against a seal.')
  const read = (name: string): Buffer | null => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false })
    return stats?.isFile() && stats.size <= MAX_BYTES ? readFileSync(join(folder, name)) : null
  }
  const fail = (...problems: (string | null)[]): Verification =>
    conclude(
      'dossier',
      null,
      expectedSigner,
      problems.filter((each) => each !== null),
    )
  const [json, signature] = [read(DOSSIER_FILE), read(DOSSIER_SIGNATURE)]
  if (!json || !signature) return fail(`${json ? DOSSIER_SIGNATURE : DOSSIER_FILE} is missing, or too large.`)
  const dossier = parse(json)
  const broken = dossier ? firstBreak(dossier.chain) : null
  const checked = checkSignature(signature.toString('latin1'), DOSSIER_NAMESPACE, json)
  if (!checked.ok)
    return fail(
      broken,
      `${DOSSIER_SIGNATURE} ${checked.reason}.${lineEndHint(String(json), String(signature))}`,
    )
  if (!dossier) return fail(`${DOSSIER_FILE} is damaged, or comes from a newer Holdfast.`)

  const { signer, task, suite, quality, factors, chain } = dossier
  const fingerprint = fingerprintOf(checked.publicKey)
  const recomputed = qualityOf(Object.values(factors))
  const faults = [
    broken,
    Math.abs((recomputed ?? -1) - (quality ?? -1)) > 1e-9 &&
      `It gives the quality as ${showScore(quality)}, but its factors make ${showScore(recomputed)}.`,
    signer.fingerprint !== fingerprint &&
      `It names the signer ${signer.fingerprint}, but another key signed it.`,
    sha256(read(DOSSIER_PAGE) ?? '') !== dossier.pageSha256 &&
      `${DOSSIER_PAGE} is missing, or was changed after signing.`,
    read(DOSSIER_SIGNERS)?.toString('latin1') !==
      allowedSigners(signer.principal, DOSSIER_NAMESPACE, checked.publicKey) &&
      `${DOSSIER_SIGNERS} is missing, or does not hold exactly the signer that the dossier names.`,
    ...strangersBesideDossier(folder).map(
      (name) => `${name} is not part of the dossier. Move it out of the folder.`,
    ),
  ]
  return conclude(
    'dossier',
    { principal: signer.principal, fingerprint },
    expectedSigner,
    faults.filter((each) => typeof each === 'string'),
    `It covers version ${task.version} of the task ${task.id} in ${suite.id}. The task's chain of ${counted(chain.links.length, 'link')} is unbroken.`,
  )
}

function parse(json: Buffer): ReturnType<typeof checkedPart.parse> | undefined {
  try {
    return checkedPart.safeParse(JSON.parse(json.toString())).data
  } catch {
    return undefined
  }
}
