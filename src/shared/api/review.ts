import { z } from 'zod'
import type { Grade } from '../model/grade.ts'
import { MAX_IMAGE_BYTES, type Note, type NoteImage } from '../model/note.ts'
import type { Recorded } from '../model/playback.ts'
import {
  CHOICES,
  type DeskTrace,
  MAX_QUEUE_ITEMS,
  type OpenQueue,
  QUEUE_ORDERS,
  type QueueSummary,
} from '../model/queue.ts'
import type { Step } from '../model/trace.ts'
import { job, label, type Page, pageOf, suiteId, takes } from './method.ts'
import { gradeFields, noteFields } from './review-bodies.ts'
import { traceFilter } from './traces.ts'

const queue = label
const item = label
/** A trace's own id, or the id of a queue's item that stands for it. */
const traceId = label
const spentMs = z.number().int().nonnegative().optional()

export const reviewMethods = {
  'queues.create': takes({
    suite: suiteId,
    name: label.optional(),
    kind: z.enum(['grade', 'compare']).default('grade'),
    filter: traceFilter.default({}),
    order: z.enum(QUEUE_ORDERS).default('random'),
    /** Keeps only the first so many, which in random order is a random sample. */
    limit: z.number().int().min(1).max(MAX_QUEUE_ITEMS).optional(),
    perTrace: z.number().int().min(1).max(20).default(1),
    blind: z.boolean().default(true),
    /** Leaves out traces that hold only a result, with no answer, steps, patch or screenshot. */
    withEvidence: z.boolean().default(false),
    job,
  }).returns<QueueSummary>(),
  'queues.list': takes({ suite: suiteId.optional() }).returns<QueueSummary[]>(),
  'queues.open': takes({ queue }).returns<OpenQueue>(),
  /** Grades, notes and preferences stay. */
  'queues.remove': takes({ queue }).returns<null>(),
  /** `here` remembers the item as the place to reopen at. */
  'queues.mark': takes({
    item,
    here: z.boolean().optional(),
    skipped: z.boolean().optional(),
    flagged: z.boolean().optional(),
  }).returns<null>(),
  /** `unblind` is refused until the owner has submitted, and makes their later revisions not blind. */
  'queues.trace': takes({ item, unblind: z.boolean().default(false) }).returns<DeskTrace>(),
  'queues.steps': takes({ item, ...pageOf }).returns<Page<Step>>(),
  'queues.patch': takes({ item }).returns<string | null>(),
  'queues.playback': takes({ item }).returns<Recorded>(),
  'queues.grade': takes({ item, ...gradeFields, spentMs }).returns<Grade>(),
  'queues.prefer': takes({ item, choice: z.enum(CHOICES), spentMs }).returns<null>(),
  /** Takes back the owner's last grade or choice on the item. A grade's fields return as a draft. */
  'queues.undo': takes({ item }).returns<null>(),

  /** `typed` says that the anchor was typed and not picked, so its quote or path must be found in the trace. */
  'notes.save': takes({ traceId, ...noteFields, typed: z.boolean().default(false) }).returns<Note>(),
  'notes.remove': takes({ traceId, id: label }).returns<null>(),
  /** Stores a picture for a note to name. */
  'notes.attach': takes({
    name: label,
    base64: z.string().max(Math.ceil(MAX_IMAGE_BYTES / 3) * 4, 'must be an image of at most 10 MB'),
  }).returns<NoteImage>(),
}
