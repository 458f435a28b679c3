import { z } from 'zod'
import { canonicalJson } from '#core/lib/signing/canonical.ts'
import { leafHash } from '#core/lib/signing/merkle.ts'

export const SEAL_NAMESPACE = 'holdfast-seal'

export const hex256 = z.string().regex(/^[0-9a-f]{64}$/)

/** The signature covers the canonical JSON of `seal`. The count is signed because a proof alone doesn't fix it. */
export const sealFile = z.strictObject({
  format: z.literal('holdfast-seal-1'),
  seal: z.strictObject({
    suite: z.string(),
    version: z.string(),
    rubric: z.record(z.string(), z.number()),
    tasks: z.int().positive(),
    root: hex256,
    sealedAt: z.string(),
  }),
  signature: z.string(),
})
export type SealFile = z.output<typeof sealFile>

export const disclosureFile = z.strictObject({
  format: z.literal('holdfast-disclosure-1'),
  task: z.strictObject({ id: z.string(), version: z.int(), packet: z.record(z.string(), z.json()) }),
  /** Each of the task's files by its SHA-256, in base64. */
  files: z.record(hex256, z.base64()),
  salt: hex256,
  index: z.int().nonnegative(),
  proof: z.array(hex256).max(64),
  sealFile,
})
export type DisclosureFile = z.output<typeof disclosureFile>

export const proofSchema = disclosureFile.pick({ salt: true, index: true, proof: true, sealFile: true })
export type Proof = z.output<typeof proofSchema>

/** The salt keeps anyone who holds a proof from confirming a guess at the task beside it. */
export function taskLeaf(
  salt: string,
  { id, version, packet }: { id: string; version: number; packet: object },
): Buffer {
  return leafHash(
    Buffer.concat([Buffer.from(salt, 'hex'), Buffer.from(canonicalJson({ id, version, packet }))]),
  )
}
