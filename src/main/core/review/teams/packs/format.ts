import { z } from 'zod'
import { portableContent } from '#core/benchmark/traces/portable.ts'
import { suiteId, text } from '#shared/api/method.ts'
import { gradeBody, noteBody, preferenceBody } from '#shared/api/review-bodies.ts'
import { MAX_QUEUE_ITEMS, QUEUE_ORDERS } from '#shared/model/queue.ts'
import { SPLITS } from '#shared/model/task.ts'
import { findingDecision, sentFindings } from '../../findings/in-packs.ts'

// What each kind of pack carries. Packs outlive releases: add only optional fields, or start a new format.

const alias = z.string().regex(/^p-[0-9a-f]{20}$/)
const prose = text.optional()
/** By field, the SHA-256 of a salt and the value that a blind pack withholds. `null` in an open pack. */
const digests = z.record(z.string(), z.hash('sha256')).nullable()
export type Digests = z.output<typeof digests>

/** Parsing drops every other field, and with them the checks, samples, files, hidden tests and solutions. */
export const reviewersPacket = z.object({
  split: z.enum(SPLITS),
  title: prose,
  prompt: prose,
  question: prose,
  scoringFocus: prose,
  commonFailureMode: prose,
  expectedOutput: prose,
  domain: prose,
  category: prose,
  difficulty: prose,
  canary: prose,
  expectedEvidence: z.array(text).optional(),
})

export const assignmentHead = z.object({
  kind: z.literal('assignment'),
  /** It only orders one sender's packs. */
  madeAt: z.iso.datetime().optional(),
  suite: z.object({ id: suiteId, title: text, failureReasons: z.array(text).optional() }),
  queue: z.object({
    kind: z.enum(['grade', 'compare']),
    order: z.enum(QUEUE_ORDERS),
    blind: z.boolean(),
    sampled: z.boolean(),
    /** One trace each, or the two sides of a comparison. */
    items: z.array(z.array(alias).min(1).max(2)).max(MAX_QUEUE_ITEMS),
  }),
})
export type AssignmentHead = z.output<typeof assignmentHead>

export const assignedTrace = z.object({
  alias,
  digests,
  task: z.object({ id: text.min(1), packet: reviewersPacket }),
  content: portableContent,
  ...sentFindings.shape,
})
export type AssignedTrace = z.output<typeof assignedTrace>

/** All that a reviewer has ever said of one trace, so that any later pack includes every earlier one. */
export const returnedTrace = z.object({
  alias,
  digests,
  grades: z.array(gradeBody),
  notes: z.array(noteBody),
  /** The notes' images in base64, by their SHA-256. */
  images: z.record(z.string(), z.string()),
  findings: z.array(findingDecision).optional(),
  /** Choices in which this trace is side A. */
  preferences: z.array(z.object({ against: alias, entries: z.array(preferenceBody) })),
})
export type ReturnedTrace = z.output<typeof returnedTrace>

export const receiptHead = z.object({
  kind: z.literal('receipt'),
  purgedAt: z.iso.datetime(),
  /** The digest of each pack that had brought the job. */
  packs: z.array(z.hash('sha256')).min(1),
})
export type ReceiptHead = z.output<typeof receiptHead>
