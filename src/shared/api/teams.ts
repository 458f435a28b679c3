import { z } from 'zod'
import type { Agreement, Calibration, Dispute } from '../agreement.ts'
import type { Grade } from '../grade.ts'
import { MAX_QUEUE_ITEMS, type QueueSummary } from '../queue.ts'
import type { ImportReport } from './imports.ts'
import { job, label, path, suiteId, takes } from './method.ts'
import { gradeFields } from './review-bodies.ts'

export interface Person {
  name: string
  fingerprint: string
}

export interface RosterEntry extends Person {
  enrolledAt: string
  /** The traces that they were sent, and those of them whose grade or choice has come back. */
  holds: number
  returned: number
}

export type PackEvent = 'made' | 'opened' | 'returned' | 'merged'

export interface PackLogEntry {
  event: PackEvent
  /** Whom it was for, or from. */
  person: string
  suite: string
  traces: number
  at: string
}

/** The traces that one custodian sent this vault from one suite. */
export interface Received {
  suite: string
  title: string
  from: string
  traces: number
  graded: number
}

export interface MadePack {
  out: string
  to: string
  traces: number
  blind: boolean
  /** The holdouts that it exposes. */
  holdouts: number
}

export type ReceivedPack = { file: string; from: string; suite: string } & (
  | { kind: 'assignment'; traces: number; added: number; blind: boolean; queue: string | null }
  | { kind: 'grades'; grades: number; notes: number; preferences: number }
)

/** The `details` of the error that refuses a pack. */
export interface PackRefusal {
  reason: 'altered' | 'unknown-signer' | 'wrong-recipient' | 'not-assigned'
}

export interface ReturnedPack {
  out: string
  to: string
  traces: number
  graded: number
}

export type GradesImport = Pick<
  ImportReport,
  'imported' | 'duplicates' | 'rejected' | 'warnings' | 'cancelled'
>

export interface GradesExport {
  out: string
  grades: number
  /** Grades of holdouts whose text was left out. */
  withheld: number
  holdouts: number
}

const suite = suiteId
/** A file, or a folder to put it in. */
const out = path.optional()

export const teamMethods = {
  'team.writeIdentity': takes({ out }).returns<Person & { out: string }>(),
  'team.readIdentity': takes({ file: path }).returns<Person>(),
  /** `name` stands in for the file's, where another key already has that. */
  'team.enrol': takes({
    file: path,
    fingerprint: label.optional(),
    name: label.optional(),
  }).returns<Person>(),
  'team.roster': takes({}).returns<RosterEntry[]>(),

  /** Holds all that the reviewer has of the queue, up to `limit`, so it also replaces a lost pack. */
  'packs.make': takes({
    queue: label,
    to: label,
    limit: z.number().int().min(1).max(MAX_QUEUE_ITEMS).optional(),
    out,
    job,
  }).returns<MadePack>(),
  /** Opens traces or merges grades. `signer` enrols the sender of traces, if that is their fingerprint. */
  'packs.receive': takes({
    file: path,
    /** The size of a file that a browser page holds, whose bytes the core asks for with `upload.wanted`. */
    uploadBytes: z.number().int().nonnegative().optional(),
    signer: label.optional(),
    job,
  }).returns<ReceivedPack>(),
  'packs.return': takes({ suite: suite.optional(), out, job }).returns<ReturnedPack>(),
  'packs.list': takes({}).returns<{ received: Received[]; log: PackLogEntry[] }>(),

  'grades.import': takes({ suite, file: path, job }).returns<GradesImport>(),
  /** With `to`, text about holdouts is included, and each is recorded as exposed to them. */
  'grades.export': takes({ suite, out, to: label.optional(), job }).returns<GradesExport>(),

  'agreement.measure': takes({ suite, job }).returns<{
    agreement: Agreement
    disputes: Dispute[]
    judges: Calibration[]
  }>(),
  /** The queue of the disagreements that still lack a final grade. */
  'agreement.queue': takes({ suite, job }).returns<QueueSummary>(),
  'agreement.decide': takes({ traceId: label, ...gradeFields }).returns<Grade>(),
}
