import { z } from 'zod'
import { FINDING_STATES, type Finding, type FindingRate, type Question } from '../model/finding.ts'
import { selection } from './comparisons.ts'
import { job, label, suiteId, takes } from './method.ts'
import type { Estimate } from './runs.ts'

/** How one model's failures differ from another's passes, on the tasks that have both. */
export interface Contrast {
  failer: string
  passer: string
  tasks: number
  /** The kinds that the failures show, first those that set them most apart. */
  kinds: { kind: string; failures: Shown; passes: Shown }[]
}

interface Shown {
  scanned: number
  found: number
}

export interface FindingsReport {
  /** `model` is the candidate, and `name` what its traces call it. */
  models: { model: string; name: string; traces: number }[]
  rates: FindingRate[]
  /** Reviewers' failure reasons. */
  reasons: { reason: string; model: string; traces: number }[]
  /** Sampled traces that nobody has decided. */
  awaiting: { kind: string; traces: number }[]
  questions: Question[]
  contrasts: Contrast[]
}

/** A model's answer to a question about one trace. */
export interface QuestionAnswer
  extends Pick<Finding, 'traceId' | 'task' | 'model' | 'step' | 'quote' | 'cause'> {
  isYes: boolean
}

export const findingMethods = {
  'findings.scan': takes({ suite: suiteId, job }).returns<{ scanned: number; found: number }>(),
  /** Plans the run, and calls nobody. `run` is `null` for an estimate, and where no trace is new. */
  'findings.ask': takes({
    suite: suiteId,
    question: z.object({
      kind: z
        .string()
        .trim()
        .regex(/^[\p{L}\p{N}][\p{L}\p{N} _-]{0,59}$/u, 'Use up to 60 letters, digits, spaces and hyphens'),
      text: z.string().trim().min(1).max(4000),
    }),
    judge: label,
    limit: z.int().positive().optional(),
    capUsd: z.number().positive().optional(),
    estimateOnly: z.boolean().optional(),
    job,
  }).returns<{ run: number | null; traces: number; estimate: Estimate }>(),
  /** Up to 50, those that say yes first. */
  'findings.answers': takes({ suite: suiteId, kind: label }).returns<QuestionAnswer[]>(),
  'findings.report': takes({
    suite: suiteId,
    only: selection.optional(),
    pair: z.tuple([label, label]).optional(),
    job,
  }).returns<FindingsReport>(),
  'findings.sample': takes({
    suite: suiteId,
    kind: label,
    size: z.int().min(1).max(1000).default(10),
    job,
  }).returns<{ traceId: string; model: string; flagged: boolean }[]>(),
  /** Says whether a trace shows a kind, flagged or not. `traceId` may be the id of a queue's item. */
  'findings.mark': takes({
    traceId: label,
    kind: label,
    state: z.enum(FINDING_STATES),
    step: z.int().positive().optional(),
    note: z.string().max(2000).optional(),
  }).returns<null>(),
  /** A masked holdout's findings have no quote or cause. */
  'findings.list': takes({
    suite: suiteId,
    kind: label.optional(),
    model: label.optional(),
    state: z.enum(FINDING_STATES).optional(),
    job,
  }).returns<Finding[]>(),
  /** `open` takes a decision back. */
  'findings.decide': takes({
    findings: z.array(label).min(1).max(10_000),
    state: z.enum(FINDING_STATES),
  }).returns<{ decided: number }>(),
}
