import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { heldRoot, verifySealed } from '#core/benchmark/seals/verify.ts'
import { decodeText } from '#core/lib/documents/decode.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { readIfFile } from '#core/lib/signing/folder-on-disk.ts'
import type { ByteArray } from '#core/lib/signing/ssh-format.ts'
import type { Verification } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type Checked, checkBrief, type Expected } from './check.ts'
import type { Evidence } from './evidence.ts'
import { checkEarlier } from './history/faults.ts'
import { BRIEF_FILE, EVIDENCE_FILE, SIGNATURE_FILE } from './manifest.ts'

export interface VerifyOrder extends Expected {
  folder: string
  /** The seal that the buyer got before the run. */
  seal?: string
  /** The folder of a brief that this one corrects, or compares itself with. */
  earlier?: string
}

type Read = (name: string) => ByteArray | null

/** Needs no vault. */
export async function verifyBrief(
  { folder, seal, earlier, ...expected }: VerifyOrder,
  read: Read = (name) => readIfFile(join(folder, name)),
): Promise<Verification> {
  const { verification, evidence } = await checkFolder(folder, expected, read)
  const { ok, signer } = verification
  if (!ok || !signer) return verification
  const problems = seal ? sealFaults(seal, signer.fingerprint, read(EVIDENCE_FILE)) : []
  const against =
    earlier === undefined ? undefined : await againstEarlier(evidence, earlier, signer.fingerprint)
  if (against && 'fault' in against) problems.push(against.fault)
  if (problems.length > 0)
    return {
      ...verification,
      ok: false,
      signerConfirmed: false,
      statement: null,
      results: undefined,
      problems,
    }
  const more = against && 'statement' in against ? `\n${against.statement}` : ''
  return { ...verification, statement: `${verification.statement}${more}` }
}

/** A brief that another document rests on: intact, by the same signer, and with evidence that was recomputed. */
export async function heldBrief(
  folder: string,
  signer: string,
): Promise<{ evidence: Evidence; sha256: string } | { fault: string }> {
  const markdown = readIfFile(join(folder, BRIEF_FILE))
  const read: Read = (name) => (name === BRIEF_FILE ? markdown : readIfFile(join(folder, name)))
  const { verification, evidence } = await checkFolder(folder, { signer }, read)
  if (evidence && markdown) return { evidence, sha256: sha256(markdown) }
  const cause = verification.problems[0] ?? 'It has no evidence that can be recomputed.'
  return { fault: `The brief in ${folder} can't be relied on. ${cause}` }
}

function checkFolder(folder: string, expected: Expected, read: Read): Promise<Checked> {
  const names = readdirSync(folder)
  if (!names.includes(BRIEF_FILE) && !names.includes(SIGNATURE_FILE))
    throw new HoldfastError('not-found', `${folder} holds no ${BRIEF_FILE}.`)
  return checkBrief({ names, read: async (name) => read(name) }, expected)
}

async function againstEarlier(
  evidence: Evidence | undefined,
  folder: string,
  signer: string,
): Promise<ReturnType<typeof checkEarlier>> {
  if (!evidence) return { fault: 'It has no evidence, so it refers to no earlier brief.' }
  const held = await heldBrief(folder, signer)
  return 'fault' in held ? held : checkEarlier(evidence, held.evidence, held.sha256)
}

function sealFaults(heldSeal: string, fingerprint: string, evidence: ByteArray | null): string[] {
  const { ok, kind } = verifySealed(heldSeal, fingerprint, undefined)
  if (!ok || kind !== 'seal') return [`${heldSeal} is not an intact seal by the brief's signer.`]
  if (!evidence) return ['An anonymous brief names no seal.']
  const { seals = [], carriedOver }: Partial<Evidence> = JSON.parse(decodeText(evidence))
  const root = heldRoot(heldSeal)
  return seals.some((seal) => seal.root === root) || (carriedOver?.root === root && carriedOver?.traces)
    ? []
    : [`None of the brief's traces ran under the seal in ${heldSeal}.`]
}
