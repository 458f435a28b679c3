import { z } from 'zod'
import type { Rubric, SampleKind, Split } from '../model/task.ts'
import type { SecretKind } from './briefs.ts'
import { job, label, path, suiteId, takes } from './method.ts'

export interface SealSummary {
  version: string
  root: string
  tasks: number
  sealedAt: string
}

export interface SuiteAdded {
  suite: string
  version: string
  added: number
  changed: number
  unchanged: number
  warnings: string[]
}

export interface SuiteFinding {
  task: string
  kind:
    | 'sample'
    | 'check-fault'
    | 'near-duplicate'
    | 'file'
    | 'no-samples'
    | 'reference'
    | 'trivial'
    | 'accidental-pass'
    | 'flaky'
    | 'leak'
    | 'test-command'
    | 'empty-score'
    | 'no-controls'
    | 'too-narrow'
    | 'error'
  /** A warning doesn't fail the suite. */
  severity: 'problem' | 'warning'
  message: string
  /** The tests that it is about. */
  tests?: string[]
}

export type SolutionKind = 'reference' | 'empty' | 'blank' | 'wrong'

/** What grading a coding task's own solutions showed. */
export interface TaskTrial {
  task: string
  ok: boolean
  tests: number
  repeats: number
  /** `green` counts the tests that passed; for the reference solution, in every repeat. */
  solutions: { name: string; kind: SolutionKind; green: number; passes: boolean }[]
  accidental: string[]
  flaky: string[]
  leaks: number
  /** What the rules give a patch that changes nothing. */
  emptyScore: number
  /** Whether tests that must fail can be planted in its gradings. */
  hasControls: boolean
}

export interface SuiteReport {
  ok: boolean
  tasks: number
  /** `range` is the lowest and highest score that judges and reviewers could still give. */
  samples: { task: string; kind: SampleKind; range: [number, number]; ok: boolean }[]
  trials: TaskTrial[]
  findings: SuiteFinding[]
  /** The tasks that three different identities have written, verified and replicated. */
  accepted: number
}

export interface Rescoring {
  /** Traces that got a new ledger. Their earlier ones are kept. */
  scored: number
  unchanged: number
  /** Of those two, the traces that await a judge or reviewer, and those with a faulty check. */
  pending: number
  faults: number
  /** Errors, and traces with no output or whose task has no checks. */
  skipped: number
  /** Patches whose tests were run now. */
  graded: number
  /** Patches that the sandbox failed on, each with the cause. They are among the skipped. */
  errors: string[]
}

export interface ScanReport {
  files: number
  unread: string[]
  found: { suite: string; task: string; split: Split; file: string; secret: SecretKind; passage: string }[]
}

export interface PublishedSite {
  out: string
  tasks: number
  traces: number
  holdouts: number
  /** Public traces whose content was left out because it overlaps a holdout. */
  withheld: string[]
}

export interface SuiteSummary {
  id: string
  title: string
  version: string
  rubric: Rubric
  /** The seal of the current version, if it has one. */
  seal: SealSummary | null
  tasks: number
  holdouts: number
  traces: number
  graded: number
  models: string[]
}

export const suiteMethods = {
  'suites.list': takes({}).returns<SuiteSummary[]>(),
  /** Only an empty one. */
  'suites.delete': takes({ suite: suiteId }).returns<{ suite: string }>(),
  'suites.add': takes({ path, job }).returns<SuiteAdded>(),
  'suites.save': takes({
    suite: suiteId,
    isNew: z.boolean(),
    title: label,
    version: label,
    rubric: z.record(label, z.number().positive()),
    job,
  }).returns<null>(),
  'suites.check': takes({
    suite: suiteId,
    tasks: z.array(label).optional(),
    repeats: z.int().min(1).max(100).default(3),
    job,
  }).returns<SuiteReport>(),
  'suites.score': takes({ suite: suiteId, job }).returns<Rescoring>(),
  /** Sealing a version again only writes its file again. */
  'suites.seal': takes({ suite: suiteId, out: path.optional(), job }).returns<
    SealSummary & { out: string; fingerprint: string }
  >(),
  'suites.scan': takes({ suite: suiteId.optional(), path, job }).returns<ScanReport>(),
  'suites.publish': takes({ suite: suiteId, out: path, job }).returns<PublishedSite>(),
}
