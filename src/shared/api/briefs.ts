import { z } from 'zod'
import type { Narrowing } from '../model/leaderboard.ts'
import type { LedgerRow } from '../model/ledger.ts'
import type { Status, TestGroup } from '../model/trace.ts'
import { type Selection, selection } from './comparisons.ts'
import { job, label, path, suiteId, takes, text } from './method.ts'

/** Where a piece of outgoing text can be changed. */
export type Place =
  | { kind: 'note'; traceId: string }
  | { kind: 'trace'; traceId: string; field: string }
  | { kind: 'task'; task: string; field: string }
  | { kind: 'suite'; field: string }
  | { kind: 'brief'; field: string }

export type SecretKind = 'prompt' | 'files' | 'tests' | 'output' | 'canary' | 'expected value' | 'name'

/** Outgoing text that the holdout gate stopped. */
export interface Leak {
  place: Place
  passage: string
  /** The holdout that the passage gives away, and which part of it. */
  task: string
  secret: SecretKind
  fix: string
}

const MAX_PROSE_LENGTH = 10_000
const prose = text.max(MAX_PROSE_LENGTH)

const draft = z.strictObject({
  client: prose,
  question: prose,
  summary: prose,
  nextStep: prose,
  limits: prose,
  contact: prose,
  /** The name or fingerprint of an enrolled reviewer, or empty. */
  countersigner: text.max(500),
  /** What the buyer calls each candidate. */
  names: z.record(text.max(1000), text.max(100)),
  /** The buyer's own number of tasks a month. */
  volume: z.int().min(1).max(1e12).nullable(),
  /** The ids of the traces that the author picked. */
  examples: z.array(text.max(1000)).max(10),
})

/** All of a brief that its author can write. */
export type BriefDraft = z.output<typeof draft>

export const BLANK_DRAFT: BriefDraft = {
  client: '',
  question: '',
  summary: '',
  nextStep: '',
  limits: '',
  contact: '',
  countersigner: '',
  names: {},
  volume: null,
  examples: [],
}

const number = z.int().min(1)
const corrects = z.strictObject({
  number,
  reason: prose.trim().min(1, 'must say why the brief is corrected'),
})

/** The brief that a correction supersedes, and why. */
export type Corrects = z.output<typeof corrects>

export type BriefStatus = 'Prototype' | 'Controlled'

/** `html` is the brief's styles and body, in which every text of a user's is escaped. */
export type BriefPreview =
  | {
      kind: 'ready'
      status: BriefStatus
      markdown: string
      html: string
      models: string[]
      warnings: string[]
    }
  | { kind: 'blocked'; leaks: Leak[] }

export interface IssuedBrief {
  out: string
  files: string[]
  fingerprint: string
  chainHead: string
  /** Among its suite's briefs, from 1. */
  number: number
  status: BriefStatus
  client: string
  supersedes: number | null
  /** What was asked for and left out. */
  warnings: string[]
}

export interface KeptBrief {
  number: number
  issuedAt: string
  version: string
  /** `null` for a brief of the first format. */
  status: BriefStatus | null
  anonymous: boolean
  client: string
  /** The recipient of an owner's edition. */
  owner: string | null
  traces: number
  /** The numbers of the brief that it corrects, and of the one that corrects it. */
  supersedes: number | null
  supersededBy: number | null
}

/** Stays in the vault. A trace's `digest` is the SHA-256 of its `salt`, a space and its `content`. */
export interface BriefKey {
  handles: Record<string, string>
  traces: { digest: string; traceId: string; salt: string; content: string }[]
  /** How its comparison was narrowed, with the names that the brief leaves out. */
  only?: Selection
}

export interface AnsweredChallenge {
  out: string
  task: string
  traces: number
  /** Whether a seal proves every version of the task that it holds. */
  sealed: boolean
  /** A holdout's answer is an exposure, and proposes its retirement. */
  exposed: boolean
  /** The holdouts whose fix or hidden tests its snapshot holds, which are treated alike. */
  alsoExposed: string[]
}

export interface DisclosedTrace {
  digest: string
  model: string | null
  status: Status
  score: number | null
  passed: boolean | null
  output: string | null
  patch: string | null
  log: string | null
  tests: TestGroup[]
  ledger: LedgerRow[]
}

/** What the answer to a challenge holds, once it is verified. */
export interface Disclosed {
  handle: string
  task: string
  prompt: string | null
  traces: DisclosedTrace[]
  /** The folder that it was unpacked to. */
  out: string | null
}

export interface ResultsTable {
  /** One that ends in `:` is aligned right. */
  headers: string[]
  rows: string[][]
}

/** What `verify` worked out from a brief's evidence, whatever the brief's prose says. */
export interface RecomputedResults extends ResultsTable {
  format: number
  status: BriefStatus
  choice: string | null
  narrowed: Narrowing | null
}

export interface Verification {
  ok: boolean
  kind: 'brief' | 'seal' | 'disclosure' | 'dossier'
  /** What it says, or what was checked, once it is verified. */
  statement: string | null
  signer: { principal: string | null; fingerprint: string } | null
  /** True only when the caller supplied the fingerprint and it matched. */
  signerConfirmed: boolean
  problems: string[]
  /** For a brief: whether its figures were recomputed, and the fingerprints of its countersignatures. */
  recomputed?: boolean
  countersigners?: string[]
  results?: RecomputedResults
  disclosed?: Disclosed
}

const fingerprint = z.string().trim().max(200).optional()
const kept = { suite: suiteId, number, job }
/** What `draft` leaves out comes from the saved draft, or for a correction from the brief that it supersedes. */
const wanted = {
  suite: suiteId,
  /** Without one: the whole suite, or for a correction the comparison of the brief that it supersedes. */
  only: selection.optional(),
  draft: draft.partial().optional(),
  anonymous: z.boolean().optional(),
  corrects: corrects.optional(),
  /** Makes it the owner's edition, which shows this recipient the holdouts' titles. */
  owner: label.optional(),
  job,
}

export const briefMethods = {
  'briefs.preview': takes(wanted).returns<BriefPreview>(),
  'briefs.issue': takes({
    ...wanted,
    out: path,
    pdf: z.literal([true, false, 'if-possible']).optional(),
  }).returns<IssuedBrief>(),
  /** With a `number`, the words of that issued brief. */
  'briefs.draft': takes({ suite: suiteId, number: number.optional() }).returns<BriefDraft>(),
  'briefs.saveDraft': takes({ suite: suiteId, draft }).returns<null>(),
  'briefs.list': takes({ suite: suiteId }).returns<KeptBrief[]>(),
  'briefs.export': takes({ ...kept, out: path }).returns<{
    out: string
    files: string[]
    supersededBy: number | null
  }>(),
  'briefs.lookUp': takes({ ...kept, name: z.string().trim().min(1).max(100) }).returns<
    { task: string } | BriefKey['traces'][number]
  >(),
  'briefs.countersign': takes({ path, signer: fingerprint, job }).returns<{
    file: string
    fingerprint: string
  }>(),
  'briefs.saveVerifier': takes({ out: path }).returns<{ file: string }>(),
  'briefs.verify': takes({
    path,
    signer: fingerprint,
    countersigner: fingerprint,
    job,
    seal: path.optional(),
    /** The brief that was challenged, corrected or compared with. */
    brief: path.optional(),
    /** For the answer to a challenge: the buyer's key file, and a folder to unpack it to. */
    key: path.optional(),
    out: path.optional(),
  }).returns<Verification>(),
  /** Needs no vault. `recipient` is the key's public half. */
  'challenges.makeKey': takes({ out: path }).returns<{ out: string; recipient: string }>(),
  /** `name` is a handle or a public task's id, or the digest of one trace. */
  'challenges.answer': takes({
    ...kept,
    name: label,
    model: label.optional(),
    to: label,
    recipient: z.string().trim().min(1).max(4000),
    withImportedNotes: z.boolean().optional(),
    withEarlierFixes: z.boolean().optional(),
    out: path.optional(),
  }).returns<AnsweredChallenge>(),
}
