import { join } from 'node:path'
import { resolvePath } from '#core/lib/files/paths.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { readIfFile } from '#core/lib/signing/folder-on-disk.ts'
import { checkSignature, fingerprintOf } from '#core/lib/signing/web-crypto.ts'
import {
  BRIEF_FILE,
  BRIEF_NAMESPACE,
  EVIDENCE_FILE,
  parseManifest,
  SIGNATURE_FILE,
} from '#core/reports/briefs/manifest.ts'
import { signedHeads } from '#core/reports/briefs/store.ts'
import { latestEvent } from '#core/storage/chain/events.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { ChainProblem } from '#shared/api/vault.ts'
import { showTime } from '#shared/text/display.ts'

/** What a copy of a brief, kept outside the vault, says that the vault's chain once was. */
export interface SignedHead {
  folder: string
  signer: string
  chainHead: string
  /** An anonymous brief has no evidence to say when. */
  issuedAt: string | null
}

/** Only the signature and the closing block are read, which every format of brief shares. */
export async function readSignedHead(typed: string): Promise<SignedHead> {
  const folder = resolvePath(typed).replace(/[\\/]brief\.md$/, '')
  const [brief, signature] = [BRIEF_FILE, SIGNATURE_FILE].map((name) => readIfFile(join(folder, name)))
  if (!brief || !signature)
    throw new HoldfastError('not-found', `${folder} holds no ${brief ? SIGNATURE_FILE : BRIEF_FILE}.`)
  const checked = await checkSignature(signature.toString(), BRIEF_NAMESPACE, brief)
  const manifest = parseManifest(brief.toString())
  if (!checked.ok || !manifest)
    throw new HoldfastError(
      'bad-input',
      `The brief in ${folder} is not as it was signed, so it proves nothing.`,
    )
  const evidence = readIfFile(join(folder, EVIDENCE_FILE))
  const isListed = evidence && sha256(evidence) === manifest.files.get(EVIDENCE_FILE)
  return {
    folder,
    signer: await fingerprintOf(checked.publicKey),
    chainHead: manifest.chainHead,
    issuedAt: isListed ? JSON.parse(evidence.toString()).issuedAt : null,
  }
}

function holds(db: ReadDb, chainHead: string | undefined): boolean {
  return db.get('SELECT 1 FROM links WHERE chain = 0 AND hash = unhex(?)', chainHead ?? '') !== undefined
}

/** Checks the briefs that the vault keeps. Whoever rewrites a chain can sign these again too, so an outside copy proves more. */
export function missingKeptHeads(db: ReadDb): ChainProblem[] {
  return signedHeads(db)
    .filter(({ chainHead }) => !holds(db, chainHead))
    .map(({ suite, number }) => ({
      kind: 'missing-head',
      message: `The vault's chain lacks the head that brief ${number} of ${suite} signed. It was rewritten since.`,
    }))
}

/** The links have been checked already, so a signed head that is on the chain vouches for every link before it. */
export function missingHead(
  db: ReadDb,
  { folder, signer, chainHead, issuedAt }: SignedHead,
): ChainProblem | null {
  if (holds(db, chainHead)) return null
  const missing = (cause: string): ChainProblem => ({
    kind: 'missing-head',
    message: `The vault's chain lacks the head that the brief in ${folder} signed. ${cause}`,
  })
  if (signer !== readOwner(db).fingerprint)
    return missing(`It was signed by ${signer}, which is not this vault's key, so it may be another vault's.`)
  const restored = latestEvent(db, 'restored')
  if (!restored || (issuedAt !== null && issuedAt < restored.backedUpAt))
    return missing('The chain was rewritten or cut short since, or this is an older copy of the vault.')
  return missing(
    `The vault records a restore from a backup of ${showTime(restored.backedUpAt)}, and ${
      issuedAt ? `the brief is later, of ${showTime(issuedAt)}` : 'the brief may be later'
    }. The work done in between is not here.`,
  )
}
