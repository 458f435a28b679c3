import { z } from 'zod'
import { job, path, suiteId, takes, text } from './method.ts'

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
  ...{ client: prose, summary: prose, nextStep: prose, limits: prose, contact: prose },
  /** The name or fingerprint of an enrolled reviewer, or empty. */
  countersigner: text.max(500),
})

/** All of a brief that its author can write. */
export type BriefDraft = z.output<typeof draft>

export const BLANK_DRAFT: BriefDraft = {
  client: '',
  summary: '',
  nextStep: '',
  limits: '',
  contact: '',
  countersigner: '',
}

export type BriefStatus = 'Prototype' | 'Controlled'

/** `html` is the brief's styles and body, in which every text of a user's is escaped. */
export type BriefPreview =
  { kind: 'ready'; status: BriefStatus; markdown: string; html: string } | { kind: 'blocked'; leaks: Leak[] }

export interface IssuedBrief {
  out: string
  files: string[]
  fingerprint: string
  chainHead: string
  /** Among its suite's briefs, from 1. */
  number: number
  status: BriefStatus
  client: string
}

export interface KeptBrief {
  number: number
  issuedAt: string
  version: string
  /** `null` for a brief of the first format. */
  status: BriefStatus | null
  anonymous: boolean
  client: string
  traces: number
}

/** Stays in the vault. A trace's `digest` is the SHA-256 of its `salt`, a space and its `content`. */
export interface BriefKey {
  handles: Record<string, string>
  traces: { digest: string; traceId: string; salt: string; content: string }[]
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
}

const fingerprint = z.string().trim().max(200).optional()
const kept = { suite: suiteId, number: z.int().min(1), job }
/** What `draft` leaves out comes from the saved draft. */
const wanted = { suite: suiteId, draft: draft.partial().optional(), anonymous: z.boolean().optional(), job }

export const briefMethods = {
  'briefs.preview': takes(wanted).returns<BriefPreview>(),
  'briefs.issue': takes({ ...wanted, out: path, pdf: z.boolean().optional() }).returns<IssuedBrief>(),
  'briefs.draft': takes({ suite: suiteId }).returns<BriefDraft>(),
  'briefs.saveDraft': takes({ suite: suiteId, draft }).returns<null>(),
  'briefs.list': takes({ suite: suiteId }).returns<KeptBrief[]>(),
  'briefs.export': takes({ ...kept, out: path }).returns<{ out: string; files: string[] }>(),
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
  }).returns<Verification>(),
}
