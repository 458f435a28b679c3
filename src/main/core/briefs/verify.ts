import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Verification } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/result.ts'
import { heldRoot, verifySealed } from '../seals/verify.ts'
import type { Bytes } from '../signing/ssh-format.ts'
import { checkBrief, type Expected } from './check.ts'
import { BRIEF_FILE, EVIDENCE_FILE, SIGNATURE_FILE } from './manifest.ts'

export interface VerifyOrder extends Expected {
  folder: string
  /** The seal that the buyer got before the run. */
  seal?: string
}

/** Needs no vault. */
export async function verifyBrief(
  { folder, seal, ...expected }: VerifyOrder,
  read = (name: string): Bytes | null => readIfFile(join(folder, name)),
): Promise<Verification> {
  const names = readdirSync(folder)
  if (!names.includes(BRIEF_FILE) && !names.includes(SIGNATURE_FILE))
    throw new HoldfastError('not-found', `${folder} holds no ${BRIEF_FILE}.`)
  const { verification } = await checkBrief({ names, read: async (name) => read(name) }, expected)
  const { ok, signer } = verification
  const problems = seal && ok && signer ? sealFaults(seal, signer.fingerprint, read(EVIDENCE_FILE)) : []
  return problems.length === 0
    ? verification
    : { ...verification, ok: false, signerConfirmed: false, statement: null, problems }
}

export function readIfFile(path: string): Buffer<ArrayBuffer> | null {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : null
}

function sealFaults(heldSeal: string, fingerprint: string, evidence: Bytes | null): string[] {
  const { ok, kind } = verifySealed(heldSeal, fingerprint, undefined)
  if (!ok || kind !== 'seal') return [`${heldSeal} is not an intact seal by the brief's signer.`]
  if (!evidence) return ['An anonymous brief names no seal.']
  const seals: { root: string }[] = JSON.parse(new TextDecoder().decode(evidence)).seals ?? []
  const root = heldRoot(heldSeal)
  return seals.some((seal) => seal.root === root)
    ? []
    : [`None of the brief's traces ran under the seal in ${heldSeal}.`]
}
