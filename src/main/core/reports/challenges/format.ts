import { z } from 'zod'
import { disclosureFile, hex256, proofSchema } from '#core/benchmark/seals/format.ts'
import { SLOTS } from '#core/benchmark/traces/part.ts'
import { startOf } from '#core/lib/files/write-out.ts'

// The answer to a challenge is this JSON, signed and then encrypted with age.

export const FORMAT = 'holdfast-challenge-1'
export const NAMESPACE = 'holdfast-challenge'
export const MAX_BYTES = 256 * 2 ** 20

const trace = z.strictObject({
  /** As in the brief's evidence: the SHA-256 of `salt` and each part's digest, with spaces between. */
  digest: hex256,
  salt: z.string().regex(/^[0-9a-f]{32}$/),
  /** `digest` is the SHA-384 of `content`. A part that a later one had replaced has no content. */
  parts: z.array(
    z.strictObject({
      slot: z.enum(SLOTS),
      digest: z.string().regex(/^[0-9a-f]{96}$/),
      content: z.string().optional(),
    }),
  ),
})

const answer = z.strictObject({
  /** The SHA-256 of the challenged `brief.md`. */
  brief: hex256,
  handle: z.string(),
  /** Signed, so that an answer that is passed on can't be taken for one to its new holder. */
  to: z.strictObject({ name: z.string(), recipient: z.string() }),
  answeredAt: z.string(),
  /** Each version of the task that a trace ran on or was scored by, oldest first. */
  versions: z
    .array(disclosureFile.pick({ task: true, files: true }).extend({ proofs: z.array(proofSchema) }))
    .min(1),
  traces: z.array(trace),
  /** The patches, test lists and gradings that the parts name, by their SHA-256. */
  bodies: z.record(hex256, z.string()),
})

/** The signature covers the canonical JSON of `answer`. */
export const answerFile = z.strictObject({ format: z.literal(FORMAT), answer, signature: z.string() })

export type ChallengeAnswer = z.output<typeof answer>
export type AnsweredTrace = z.output<typeof trace>

/** With age, and not as a pack is. */
export function isEncrypted(file: string): boolean {
  const start = startOf(file, 4096).toString('latin1')
  return start.startsWith('age-encryption.org/v1') && !start.includes('-> holdfast-pack ')
}
