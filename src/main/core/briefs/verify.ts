import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Verification } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/result.ts'
import { heldRoot, verifySealed } from '../seals/verify.ts'
import { sha256 } from '../signing/canonical.ts'
import { conclude } from '../signing/signer.ts'
import { allowedSigners, checkSignature, fingerprintOf } from '../signing/ssh-signature.ts'
import {
  BRIEF_FILE,
  BRIEF_NAMESPACE,
  EVIDENCE_FILE,
  type Manifest,
  parseManifest,
  SIGNATURE_FILE,
  SIGNERS_FILE,
} from './manifest.ts'

const OWN_FILES = [BRIEF_FILE, SIGNATURE_FILE, SIGNERS_FILE]
const FILE_MANAGER_LITTER = /^(\.DS_Store|\._.*|Thumbs\.db|desktop\.ini)$/i

/** The files in a folder that a brief listing `listed` would not vouch for. */
export function strangersIn(folder: string, listed: string[]): string[] {
  return readdirSync(folder).filter(
    (name) => ![...OWN_FILES, ...listed].includes(name) && !FILE_MANAGER_LITTER.test(name),
  )
}

/** Needs no vault. The signature is checked first, and only then is anything in the brief believed. */
export function verifyBrief(
  folder: string,
  expectedSigner: string | undefined,
  heldSeal?: string,
): Verification {
  const read = (name: string): Buffer | null =>
    statSync(join(folder, name), { throwIfNoEntry: false })?.isFile()
      ? readFileSync(join(folder, name))
      : null
  const fail = (problem: string): Verification => conclude('brief', null, expectedSigner, [problem])
  const [brief, signature] = [read(BRIEF_FILE), read(SIGNATURE_FILE)]
  if (!brief && !signature) throw new HoldfastError('not-found', `${folder} holds no ${BRIEF_FILE}.`)
  if (!brief || !signature) return fail(`${brief ? SIGNATURE_FILE : BRIEF_FILE} is missing.`)

  const checked = checkSignature(signature.toString('latin1'), BRIEF_NAMESPACE, brief)
  if (!checked.ok) {
    const converted = brief.includes('\r\n') || signature.includes('\r\n')
    return fail(
      `${SIGNATURE_FILE} ${checked.reason}.${converted ? ' The line ends were changed on the way; ask for the files in a zip archive.' : ''}`,
    )
  }
  const manifest = parseManifest(brief.toString())
  if (!manifest)
    return fail(
      `${BRIEF_FILE} has no list of files that this Holdfast can read. It may come from a newer one.`,
    )
  const signer = { principal: manifest.principal, fingerprint: fingerprintOf(checked.publicKey) }
  const found = [...faults(folder, manifest, checked.publicKey, read)]
  if (heldSeal && found.length === 0)
    found.push(...sealFaults(heldSeal, signer.fingerprint, read(EVIDENCE_FILE)))
  return conclude('brief', signer, expectedSigner, found)
}

function* faults(
  folder: string,
  manifest: Manifest,
  publicKey: string,
  read: (name: string) => Buffer | null,
): Generator<string> {
  if (manifest.fingerprint !== fingerprintOf(publicKey)) {
    yield `${BRIEF_FILE} names the signer ${manifest.fingerprint}, but another key signed it.`
  }
  if (
    read(SIGNERS_FILE)?.toString('latin1') !== allowedSigners(manifest.principal, BRIEF_NAMESPACE, publicKey)
  ) {
    yield `${SIGNERS_FILE} is missing, or does not hold exactly the signer that the brief names.`
  }
  for (const [name, hash] of manifest.files) {
    const content = read(name)
    if (!content) yield `${name} is missing.`
    else if (sha256(content) !== hash) yield `${name} was changed after signing.`
  }
  for (const name of strangersIn(folder, [...manifest.files.keys()])) {
    yield `${name} is not part of the signed brief. Move it out of the folder.`
  }
}

function sealFaults(heldSeal: string, fingerprint: string, evidence: Buffer | null): string[] {
  const { ok, kind } = verifySealed(heldSeal, fingerprint, undefined)
  if (!ok || kind !== 'seal') return [`${heldSeal} is not an intact seal by the brief's signer.`]
  const seals: { root: string }[] = JSON.parse(String(evidence ?? '{}')).seals ?? []
  const root = heldRoot(heldSeal)
  return seals.some((seal) => seal.root === root)
    ? []
    : [`None of the brief's traces ran under the seal in ${heldSeal}.`]
}
