import { z } from 'zod'
import { type PartDraft, SLOTS } from '#core/benchmark/traces/part.ts'
import { portableContent, portableFacts } from '#core/benchmark/traces/portable.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { prepareBlob } from '#core/storage/database/blobs.ts'
import { label, text } from '#shared/api/method.ts'
import { gradeBody, noteBody } from '#shared/api/review-bodies.ts'
import { SPLITS } from '#shared/model/task.ts'
import type { IncomingTrace } from '../importer.ts'

// A whole trace as it travels in an export. Exports outlive releases: add only optional fields, or start a new format.

export const RECORD_FORMAT = 'holdfast-trace-1'

const prose = text.optional()
const exchange = z.looseObject({
  wire: text,
  url: text,
  request: text,
  response: text,
  headers: z.record(z.string(), z.string()),
})
const amount = z.number().nonnegative().nullable()
const whole = z.int().nullable()

const part = portableContent.partial().extend({
  slot: z.enum(SLOTS),
  facts: portableFacts
    .extend({ source: text, reviewerNote: text, latencyMs: amount, costUsd: amount })
    .extend({ inputTokens: whole, outputTokens: whole, runSeed: whole, epoch: whole, toolCalls: whole })
    .partial()
    .strict(),
  calls: z.array(z.looseObject({ model: text, exchanges: z.array(exchange) })).optional(),
  metadata: z.record(z.string(), z.json()).optional(),
})

const schema = z.object({
  format: z.literal(RECORD_FORMAT),
  traceId: label,
  task: z.object({
    id: label,
    digest: text,
    split: z.enum(SPLITS),
    title: prose,
    prompt: prose,
    expectedOutput: prose,
    domain: prose,
    category: prose,
    difficulty: prose,
    retirementStatus: prose,
  }),
  parts: z.array(part).min(1),
  grades: z.array(gradeBody.extend({ reviewer: label })),
  notes: z.array(noteBody.extend({ reviewer: label })),
  /** The notes' images in base64, by their SHA-256. */
  images: z.record(z.string(), z.base64()),
})

export type TraceRecord = Omit<z.output<typeof schema>, 'parts'> & { parts: PartDraft[] }

export function traceOfRecord(written: unknown): IncomingTrace {
  const parsed = schema.safeParse(written)
  if (!parsed.success) {
    const [issue] = parsed.error.issues
    throw new BadInput(
      `Holdfast's own record in it is damaged, or from a newer Holdfast: ${issue?.path.join('.')}: ${issue?.message}.`,
    )
  }
  const { traceId, task, grades, notes } = parsed.data
  const images = Object.values(parsed.data.images).map((image) => prepareBlob(Buffer.from(image, 'base64')))
  if (notes.some((note) => note.images.some(({ blob }) => images.every(({ hash }) => hash !== blob))))
    throw new BadInput("Holdfast's own record in it lacks the image of a note.")
  // As written, because parsing reorders fields, and a part is known by the digest of its text.
  const { parts } = written as TraceRecord
  const rows = parts.flatMap(({ ledger }) => ledger?.rows ?? [])
  if (
    rows.some(
      ({ earned, weight }) =>
        !(weight >= 0 && weight <= 100.000001 && (earned ?? 0) >= 0 && (earned ?? 0) <= weight + 1e-6),
    )
  )
    throw new BadInput("Holdfast's own record in it has a ledger row whose points are out of range.")
  const reviews = grades.length + notes.length > 0 ? { grades, notes, images } : undefined
  return { task, identity: { kind: 'given', traceId, record: null }, parts, reviews }
}
