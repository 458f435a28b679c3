import { z } from 'zod'
import { MAX_EXCERPT_LENGTH, MAX_NOTE_LENGTH, OUTCOMES } from '../model/grade.ts'
import { MAX_NOTE_IMAGES } from '../model/note.ts'
import { CHOICES } from '../model/queue.ts'
import { label, text } from './method.ts'

export const noteText = text.max(MAX_NOTE_LENGTH)

const index = z.number().int().nonnegative()
const fraction = z.number().min(0).max(1)
const blob = z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256')

export const anchor = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('trace') }),
  z.strictObject({ kind: z.literal('step'), step: index }),
  z.strictObject({
    kind: z.literal('span'),
    step: index.nullable(),
    part: label,
    start: index,
    end: index,
    quote: noteText,
  }),
  z.strictObject({
    kind: z.literal('line'),
    path: text.max(4096),
    side: z.enum(['old', 'new']),
    line: index,
  }),
  z.strictObject({
    kind: z.literal('region'),
    blob,
    x: fraction,
    y: fraction,
    width: fraction,
    height: fraction,
  }),
])

export const noteFields = {
  id: label.optional(),
  anchor: anchor.default({ kind: 'trace' }),
  text: noteText,
  forBuyer: z.boolean().default(false),
  images: z
    .array(z.strictObject({ name: label, blob, mediaType: label }))
    .max(MAX_NOTE_IMAGES)
    .default([]),
}

const mark = z.strictObject({
  check: label,
  met: z.boolean(),
  reason: noteText.optional(),
  override: z.boolean().optional(),
  question: noteText.optional(),
})

const gradeDetail = {
  failureReason: label.nullable().optional(),
  marks: z.array(mark).max(1000).optional(),
  evidenceSeen: z.array(noteText).max(1000).optional(),
  excerpt: text.max(MAX_EXCERPT_LENGTH).nullable().optional(),
}

/** What a reviewer fills in. A field that is left out keeps what their earlier grade said. */
export const gradeFields = {
  outcome: z.enum(OUTCOMES),
  note: noteText.optional(),
  forBuyer: z.boolean().optional(),
  ...gradeDetail,
  /** These replace the marks on their own rows, and leave the others. */
  moreMarks: gradeDetail.marks,
}

export const gradeDraft = z.strictObject({
  outcome: z.enum(OUTCOMES).nullable(),
  note: noteText,
  forBuyer: z.boolean(),
  ...gradeDetail,
  openNote: z.strictObject(noteFields).nullable().optional(),
})

// The bodies below are one stored row each, without its trace and reviewer: what travels between vaults.

const entry = { uid: label, createdAt: z.iso.datetime({ precision: 3 }) }

export const gradeBody = z.strictObject({
  ...entry,
  outcome: z.enum(OUTCOMES),
  note: noteText.nullable(),
  forBuyer: z.boolean(),
  ...gradeDetail,
  blind: z.boolean().nullable(),
  sampled: z.boolean().nullable(),
  final: z.boolean(),
  withdrawn: z.boolean(),
})
export type GradeBody = z.output<typeof gradeBody>

export const noteBody = z.strictObject({ ...entry, ...noteFields, id: label, withdrawn: z.boolean() })
export type NoteBody = z.output<typeof noteBody>

export const preferenceBody = z.strictObject({
  ...entry,
  choice: z.enum(CHOICES).nullable(),
  blind: z.boolean(),
})
export type PreferenceBody = z.output<typeof preferenceBody>
