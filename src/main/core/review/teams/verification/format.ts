import { z } from 'zod'
import { isPlainPath } from '#core/lib/patches/tree.ts'
import { label, suiteId, text } from '#shared/api/method.ts'
import { CHECKING_ROLES } from '#shared/model/acceptance.ts'

// Two more kinds of pack. As with the others, add only optional fields.

export const tasksHead = z.object({
  kind: z.literal('tasks'),
  role: z.enum(CHECKING_ROLES),
  suite: z.object({
    id: suiteId,
    title: text,
    rubric: z.record(z.string(), z.number().positive()).optional(),
  }),
  madeAt: z.iso.datetime(),
})

const file = z.object({
  path: z.string().refine(isPlainPath, 'is outside the task'),
  sha256: z.hash('sha256'),
  bytes: z.int(),
  input: z.boolean(),
  executable: z.boolean().optional(),
})

/** A file's content, in base64, comes once, ahead of the first task that has it. */
export const tasksEntry = z.union([
  z.object({ content: z.string() }),
  z.object({ id: label, packet: z.looseObject({ files: z.array(file).optional() }) }),
])

/** `attestation` is the text of an attestation file. */
export const resultHead = z.object({
  kind: z.literal('attestation'),
  suite: suiteId,
  attestation: z.string(),
})
