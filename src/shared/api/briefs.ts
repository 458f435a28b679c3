import { z } from 'zod'
import { job, path, suiteId, takes } from './method.ts'

/** Where a piece of outgoing text can be changed. */
export type Place =
  | { kind: 'note'; traceId: string }
  | { kind: 'trace'; traceId: string; field: string }
  | { kind: 'task'; task: string; field: string }
  | { kind: 'suite'; field: string }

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

export type BriefPreview = { kind: 'ready'; markdown: string } | { kind: 'blocked'; leaks: Leak[] }

export interface IssuedBrief {
  out: string
  files: string[]
  fingerprint: string
  chainHead: string
}

export interface Verification {
  ok: boolean
  kind: 'brief' | 'seal' | 'disclosure' | 'dossier'
  /** What a seal or a disclosure, once verified, says. */
  statement: string | null
  signer: { principal: string | null; fingerprint: string } | null
  /** True only when the caller supplied the fingerprint and it matched. */
  signerConfirmed: boolean
  problems: string[]
}

export const briefMethods = {
  'briefs.preview': takes({ suite: suiteId, job }).returns<BriefPreview>(),
  'briefs.issue': takes({ suite: suiteId, out: path, job }).returns<IssuedBrief>(),
  'briefs.verify': takes({
    path,
    signer: z.string().trim().max(200).optional(),
    seal: path.optional(),
  }).returns<Verification>(),
}
