import { z } from 'zod'
import { CHECKING_ROLES, type CheckingRole } from '../model/acceptance.ts'
import type { Agreement, Calibration, Dispute } from '../model/agreement.ts'
import type { Grade } from '../model/grade.ts'
import { MAX_QUEUE_ITEMS, type QueueSummary } from '../model/queue.ts'
import type { AttestationAccepted } from './coding.ts'
import type { ImportReport } from './imports.ts'
import { job, label, path, suiteId, takes } from './method.ts'
import { gradeFields } from './review-bodies.ts'

export interface Person {
  name: string
  fingerprint: string
  /** The fingerprint in digits, to read out. */
  spoken: string
}

/** What one person was sent of one suite: traces to review, or tasks to try in a role. */
export interface Holding {
  suite: string
  role: CheckingRole | null
  sent: number
  returned: number
  /** When they say that they purged it. */
  purgedAt: string | null
}

export interface RosterEntry extends Person {
  enrolledAt: string
  revokedAt: string | null
  /** The traces that they were sent and have not purged, and those whose grade or choice has come back. */
  holds: number
  returned: number
  /** The same for the tasks of verification packs. */
  holdsTasks: number
  returnedTasks: number
  /** Items of queues that are still theirs to do. */
  unfinished: number
  /** The holdouts that were ever exposed to them. */
  seen: number
  jobs: Holding[]
}

export interface SeenHoldout {
  suite: string
  task: string
  how: string
  lastAt: string
}

export interface Reassigned {
  from: string
  to: string | null
  moved: number
  /** Items returned to the queue for another reviewer. */
  released: number
  queues: { id: string; name: string }[]
}

export type PackEvent =
  | ('made' | 'opened' | 'returned' | 'merged')
  | (`${CheckingRole}-asked` | 'tasks-opened' | 'result-returned' | 'result-merged')
  | ('receipt-made' | 'receipt-merged')

export interface PackLogEntry {
  event: PackEvent
  /** Whom it was for, or from. */
  person: string
  suite: string
  /** Or tasks, in a verification pack. */
  traces: number
  at: string
}

/** What one custodian sent this vault from one suite: traces, or tasks to try in a role. */
export interface Received {
  suite: string
  title: string
  from: string
  traces: number
  graded: number
  role: CheckingRole | null
  tasks: number
}

export interface MadePack {
  out: string
  to: string
  traces: number
  blind: boolean
  /** The holdouts that it exposes. */
  holdouts: number
}

export interface SentTasks {
  out: string
  to: string
  role: CheckingRole
  tasks: number
  holdouts: number
}

export type ReceivedPack = { file: string; from: string; suite: string } & (
  | {
      kind: 'assignment'
      traces: number
      added: number
      updated: number
      blind: boolean
      queue: string | null
    }
  | { kind: 'grades'; grades: number; notes: number; preferences: number }
  | { kind: 'tasks'; role: CheckingRole; tasks: number; needsPreparing: boolean }
  | ({ kind: 'attestation' } & AttestationAccepted)
  | { kind: 'receipt'; purgedAt: string; stillHolds: boolean }
)

/** The `details` of the error that refuses a pack. */
export interface PackRefusal {
  reason: 'altered' | 'unknown-signer' | 'wrong-recipient' | 'not-assigned' | 'revoked'
}

export interface ReturnedPack {
  out: string
  to: string
  traces: number
  graded: number
  /** For a verification pack: the role, the tasks that were tried, and those that didn't pass. */
  role: CheckingRole | null
  tasks: number
  failed: string[]
}

export interface Purged {
  /** The receipt. */
  out: string
  to: string
  suite: string
  purgedAt: string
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
  'team.member': takes({ name: label }).returns<RosterEntry & { holdouts: SeenHoldout[] }>(),
  'team.reassign': takes({
    from: label,
    to: label.optional(),
    queue: label.optional(),
    job,
  }).returns<Reassigned>(),
  'team.revoke': takes({ name: label, reason: label.optional(), job }).returns<RosterEntry>(),

  /** Holds all that the reviewer has of the queue, up to `limit`, so it also replaces a lost pack. */
  'packs.make': takes({
    queue: label,
    to: label,
    limit: z.number().int().min(1).max(MAX_QUEUE_ITEMS).optional(),
    out,
    job,
  }).returns<MadePack>(),
  'packs.sendTasks': takes({
    suite,
    to: label,
    role: z.enum(CHECKING_ROLES),
    tasks: z.array(label).optional(),
    out,
    job,
  }).returns<SentTasks>(),
  /** Opens or merges a pack of any kind. `signer` enrols the sender of traces or tasks, if that is their fingerprint. */
  'packs.receive': takes({
    file: path,
    /** The size of a file that a browser page holds, whose bytes the core asks for with `upload.wanted`. */
    uploadBytes: z.number().int().nonnegative().optional(),
    signer: label.optional(),
    job,
  }).returns<ReceivedPack>(),
  /** For a verification pack, it first does the role's work. */
  'packs.return': takes({ suite: suite.optional(), out, job }).returns<ReturnedPack>(),
  /** `discard` lets it delete work that was never returned. */
  'packs.purge': takes({ suite, discard: z.boolean().default(false), out, job }).returns<Purged>(),
  'packs.list': takes({}).returns<{ received: Received[]; log: PackLogEntry[] }>(),

  'grades.import': takes({ suite, file: path, sheet: label.optional(), job }).returns<GradesImport>(),
  /** With `to`, text about holdouts is included, and each is recorded as exposed to them. */
  'grades.export': takes({ suite, out, to: label.optional(), job }).returns<GradesExport>(),

  'agreement.measure': takes({ suite, job }).returns<{
    agreement: Agreement
    disputes: Dispute[]
    judges: Calibration[]
  }>(),
  /** The queue of the disagreements that still lack a final grade. */
  'agreement.queue': takes({
    /** The trace that the queue opens on. */
    startAt: label.optional(),
    suite,
    job,
  }).returns<QueueSummary>(),
  'agreement.decide': takes({ traceId: label, ...gradeFields }).returns<Grade>(),
}
