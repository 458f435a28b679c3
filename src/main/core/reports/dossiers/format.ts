import { z } from 'zod'
import { fromJson } from '#core/lib/documents/parse-with-schema.ts'
import { type FolderFormat, type FolderManifest, SIGNERS_FILE } from '#core/lib/signing/signed-folder.ts'
import type { AuditFinding, RankedTrace, TaskAuditDetail, TaskDecision } from '#shared/model/audit.ts'
import type { ProvenanceField } from '#shared/model/controls.ts'
import type { Outcome } from '#shared/model/grade.ts'
import type { Pins, TaskFile } from '#shared/model/task.ts'

export const DOSSIER_FORMAT = 'holdfast-dossier-1'
export const DOSSIER_NAMESPACE = 'holdfast-dossier'
export const DOSSIER_FILE = 'dossier.json'
export const DOSSIER_SIGNATURE = 'dossier.json.sig'
export const DOSSIER_PAGE = 'dossier.md'
export const DOSSIER_FILES = [DOSSIER_PAGE, DOSSIER_FILE, DOSSIER_SIGNATURE, SIGNERS_FILE]

/** The part of a dossier that `verify` reads. The signature covers every byte of the file. */
export const checkedPart = z.object({
  format: z.literal(DOSSIER_FORMAT),
  signer: z.object({ principal: z.string(), fingerprint: z.string() }),
  suite: z.object({ id: z.string() }),
  task: z.object({ id: z.string(), version: z.int() }),
  quality: z.number().nullable(),
  factors: z.record(z.string(), z.object({ score: z.number().nullable(), weight: z.number() })),
  chain: z.object({
    head: z.string(),
    links: z.array(
      z.object({ seq: z.int(), at: z.string(), kind: z.string(), digest: z.string(), hash: z.string() }),
    ),
  }),
  pageSha256: z.string(),
})
export const DOSSIER_FOLDER: FolderFormat<FolderManifest & { dossier: z.output<typeof checkedPart> }> = {
  kind: 'dossier',
  signedFile: DOSSIER_FILE,
  namespace: DOSSIER_NAMESPACE,
  readManifest(json) {
    const dossier = fromJson(checkedPart, json)
    return dossier
      ? { ...dossier.signer, files: new Map([[DOSSIER_PAGE, dossier.pageSha256]]), dossier }
      : null
  },
}

export type DossierChain = z.output<typeof checkedPart>['chain']

export interface DossierTrace extends RankedTrace {
  createdAt: string | null
  source: string | null
  modelVersion: string | null
  synthetic: boolean
  lacks: ProvenanceField[]
  /** A note is there only if it was marked for the buyer. */
  grades: { reviewer: string; outcome: Outcome; note: string | null }[]
}

export interface Dossier
  extends Pick<
    TaskAuditDetail,
    'quality' | 'factors' | 'weakest' | 'verdict' | 'advice' | 'basis' | 'revision'
  > {
  format: typeof DOSSIER_FORMAT
  issuedAt: string
  signer: { name: string; principal: string; fingerprint: string }
  suite: { id: string; title: string; version: string }
  task: { id: string; version: number; split: string } & Record<
    'title' | 'difficulty' | 'source' | 'retirementStatus' | 'uncounted',
    string | null
  >
  findings: AuditFinding[]
  /** Their reasons stay in the vault. */
  decisions: Omit<TaskDecision, 'reason'>[]
  inputs: {
    promptSha256: string | null
    files: TaskFile[]
    pins: Pins
    seals: { version: string; root: string; sealedAt: string }[]
  }
  traces: DossierTrace[]
  chain: DossierChain
}
