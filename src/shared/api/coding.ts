import { z } from 'zod'
import { type Replication, ROLES, type Role } from '../model/acceptance.ts'
import type { Preparation } from '../model/coding.ts'
import { job, label, path, suiteId, takes, text } from './method.ts'

export interface PreparationStep extends Preparation {
  /** Stands for this command with these inputs, this toolchain and this platform. */
  key: string
  /** Each program's version. */
  toolchain: Record<string, string>
  tasks: string[]
  prepared: boolean
}

export interface Attested {
  role: Role
  fingerprint: string
  tasks: number
  /** The tasks that didn't pass in this role. */
  failed: string[]
}

export interface AttestationAccepted extends Attested {
  name: string
  signerConfirmed: boolean
  /** Tasks in the file that the suite lacks, or that have changed. */
  unmatched: number
  /** The suite's accepted tasks, after this. */
  accepted: number
  replication: Replication | null
}

export interface DraftedTask {
  kind: 'drafted'
  suite: string
  task: string
  turnGreen: string[]
  stayGreen: string[]
  /** Left out of both. */
  flaky: string[]
  warnings: string[]
}

export interface MinedTask extends Pick<DraftedTask, 'task' | 'turnGreen' | 'stayGreen'> {
  commit: string
}

export interface Mined {
  kind: 'mined'
  suite: string
  /** The commits that change both source and tests, as far as the limit let them be tried. */
  candidates: number
  tasks: MinedTask[]
  skipped: { commit: string; reason: string }[]
}

export interface MinedDraft extends Omit<MinedTask, 'stayGreen'> {
  /** `null` while the holdout is masked. */
  prompt: string | null
  tests: number
  warnings: string[]
}

const some = { suite: suiteId, tasks: z.array(label).optional(), job }

export const codingMethods = {
  /** Lists the preparations, and first runs, with the network, those whose keys are approved. */
  'suites.prepare': takes({ suite: suiteId, approved: z.array(z.string()).default([]), job }).returns<
    PreparationStep[]
  >(),
  /** If dependencies must be installed first, it stores nothing and asks to be called again with their key approved. */
  'tasks.fromGit': takes({
    suite: suiteId,
    repo: path,
    commit: label,
    test: label.optional(),
    task: label.optional(),
    prompt: text.trim().min(1, 'must not be empty').optional(),
    report: label.optional(),
    prepare: label.optional(),
    repeats: z.int().min(2).max(100).default(3),
    seconds: z.number().positive().max(86_400).optional(),
    approved: z.array(z.string()).default([]),
    job,
  }).returns<DraftedTask | { kind: 'needs-approval'; preparation: PreparationStep }>(),
  /** Goes on where an earlier call stopped. `approve` covers the preparation of every commit, and `limit` is a number of tasks. */
  'tasks.mine': takes({
    suite: suiteId,
    repo: path,
    test: label.optional(),
    since: label
      .refine(
        (date) => /^\d{4}-\d\d/.test(date) && !Number.isNaN(Date.parse(date)),
        'must be a date such as 2026-01-31',
      )
      .optional(),
    limit: z.int().positive().optional(),
    report: label.optional(),
    prepare: label.optional(),
    repeats: z.int().min(2).max(100).default(2),
    seconds: z.number().positive().max(86_400).optional(),
    approve: z.boolean().default(false),
    job,
  }).returns<Mined | { kind: 'needs-approval'; preparation: PreparationStep }>(),
  /** The mined tasks that nobody has kept or dropped yet. */
  'tasks.mined': takes({ suite: suiteId }).returns<MinedDraft[]>(),
  'tasks.keepMined': takes({ suite: suiteId, task: label }).returns<null>(),
  /** Sends the task's solution and hidden tests to the model. The prompt is not saved. */
  'tasks.draftPrompt': takes({ suite: suiteId, task: label, model: label, job }).returns<{
    prompt: string
  }>(),
  'suites.replicate': takes(some).returns<Replication>(),
  'suites.attest': takes({
    ...some,
    role: z.enum(ROLES),
    repeats: z.int().min(1).max(100).default(3),
    out: path.optional(),
  }).returns<Attested & { out: string }>(),
  'suites.accept': takes({
    suite: suiteId,
    path,
    signer: label.optional(),
    job,
  }).returns<AttestationAccepted>(),
}
