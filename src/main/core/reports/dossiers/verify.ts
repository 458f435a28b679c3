import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { fromJson } from '#core/lib/documents/parse-with-schema.ts'
import { folderOnDisk, readIfFile } from '#core/lib/signing/folder-on-disk.ts'
import { checkSignedFolder } from '#core/lib/signing/signed-folder.ts'
import { conclude } from '#core/lib/signing/signer.ts'
import { GENESIS, hashLink } from '#core/storage/chain/link.ts'
import type { Verification } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { qualityOf } from '#shared/model/audit.ts'
import { counted, showScore } from '#shared/text/display.ts'
import { BRIEF_FILE } from '../briefs/manifest.ts'
import {
  checkedPart,
  DOSSIER_FILE,
  DOSSIER_FOLDER,
  DOSSIER_PAGE,
  DOSSIER_SIGNATURE,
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

/** Needs no vault. */
export async function verifyDossier(
  folder: string,
  expectedSigner?: string,
  heldSeal?: string,
): Promise<Verification> {
  if (heldSeal)
    throw new HoldfastError('bad-input', 'Only a brief or a disclosure can be checked against a seal.')
  const checked = await checkSignedFolder(DOSSIER_FOLDER, folderOnDisk(folder, MAX_BYTES))
  if (checked.kind === 'unsigned') {
    // The chain is walked even under a failed signature, to say where the change is.
    const unproven = fromJson(checkedPart, readIfFile(join(folder, DOSSIER_FILE), MAX_BYTES) ?? '')
    const broken = unproven && firstBreak(unproven.chain)
    return conclude('dossier', null, expectedSigner, broken ? [broken, checked.fault] : [checked.fault])
  }

  const { task, suite, quality, factors, chain } = checked.manifest.dossier
  const recomputed = qualityOf(Object.values(factors))
  const faults = [
    firstBreak(chain),
    Math.abs((recomputed ?? -1) - (quality ?? -1)) > 1e-9 &&
      `It gives the quality as ${showScore(quality)}, but its factors make ${showScore(recomputed)}.`,
    ...checked.faults,
  ]
  return conclude(
    'dossier',
    checked.signer,
    expectedSigner,
    faults.filter((each) => typeof each === 'string'),
    `It covers version ${task.version} of the task ${task.id} in ${suite.id}. The task's chain of ${counted(chain.links.length, 'link')} is unbroken.`,
  )
}
