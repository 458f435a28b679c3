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
    test: label,
    task: label.optional(),
    prompt: text.trim().min(1, 'must not be empty').optional(),
    report: label.optional(),
    prepare: label.optional(),
    repeats: z.int().min(2).max(100).default(3),
    seconds: z.number().positive().max(86_400).optional(),
    approved: z.array(z.string()).default([]),
    job,
  }).returns<DraftedTask | { kind: 'needs-approval'; preparation: PreparationStep }>(),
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
