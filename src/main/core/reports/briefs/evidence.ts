import { z } from 'zod'
import { PROVENANCE_FIELDS, THRESHOLD_NAMES } from '#shared/model/controls.ts'
import { OUTCOMES } from '#shared/model/grade.ts'
import { isCounted, SPLITS } from '#shared/model/task.ts'
import { STATUSES } from '#shared/model/trace.ts'
import { historyShape } from './history/schema.ts'

// All that a brief is made from. Nothing else reaches its files, and all free text in it has met the gate.
export const NEWEST_FORMAT = 4

const text = z.string()
const flag = z.boolean()
const count = z.int().nonnegative()
const label = text.nullable()
const figure = z.number().nullable()
const score = z.number().min(0).max(100.000001).nullable()
const person = z.object({ name: text, fingerprint: text })

const task = z.object({
  /** A holdout's is a handle. */
  task: text,
  split: z.enum(SPLITS),
  domain: label,
  category: label,
  difficulty: label,
  retired: flag,
  leaked: flag,
  replaced: flag,
  unsealed: flag,
  publicSince: label,
  circulated: flag,
  proposed: flag,
  kept: flag,
  /** `null` where no test scores it. */
  hiddenTests: count.nullable(),
  /** Whether its author, verifier and grader-replicator are three identities. */
  accepted: flag,
  /** Test results that a second environment compared, and agreed with. */
  compared: count,
  agreed: count,
})

const trace = z.object({
  task: text,
  split: z.enum(SPLITS),
  model: label,
  status: z.enum(STATUSES),
  score,
  passed: flag.nullable(),
  costUsd: figure,
  latencyMs: figure,
  digest: text,
  class: label,
  provider: label,
  modelVersion: label,
  runSeed: figure,
  epoch: figure,
  metFailure: flag,
  synthetic: flag,
  earlier: flag,
  lacks: z.array(z.enum(PROVENANCE_FIELDS)),
  judgedScore: figure.optional(),
  judgedPass: figure.optional(),
  sampledScore: figure.optional(),
  sampledPass: figure.optional(),
  outcome: z.enum(OUTCOMES).nullable(),
  grades: z.array(z.object({ reviewer: text, outcome: z.enum(OUTCOMES) })).optional(),
  overridden: flag.optional(),
  /** On a representative trace. */
  shown: z
    .object({
      publicTitle: label,
      notes: z.array(z.object({ reviewer: text, signed: flag, about: text, note: text })),
    })
    .optional(),
})

const previous = z.object({
  issuedAt: text,
  version: text,
  status: label,
  tasks: count,
  traces: count,
  models: z.array(z.object({ model: text, score })),
})

const seal = z.object({
  version: text,
  root: text,
  tasks: count,
  sealedAt: text,
  traces: count,
  imported: count,
  scoredLater: count,
})

export const evidenceSchema = z
  .object({
    format: z.literal([2, 3, NEWEST_FORMAT]),
    suite: z.object({ id: text, title: text, version: text }),
    issuedAt: z.iso.datetime(),
    chainHead: text,
    issuer: person,
    countersigner: person.nullable(),
    prose: z.object({ client: text, summary: text, nextStep: text, limits: text, contact: text }),
    rubric: z.array(z.object({ component: text, weight: z.number() })),
    thresholds: z.record(z.enum(THRESHOLD_NAMES), z.number()),
    caveats: z.array(text),
    seals: z.array(seal),
    /** What `suite check` found, and how much of that a later check no longer found. */
    checks: z.object({
      checked: count,
      accidentalPasses: z.object({ removed: count, remaining: count }),
      leaks: z.object({ removed: count, remaining: count }),
    }),
    preferences: z.array(z.object({ a: text, b: text, forA: count, forB: count, equal: count })),
    previous: previous.nullable(),
    ...historyShape,
    tasks: z.array(task),
    /** Of the tasks that count. */
    traces: z.array(trace),
  })
  .superRefine(({ tasks, traces }, context) => {
    const splits = new Map(tasks.filter(isCounted).map((each) => [each.task, each.split]))
    const stray = traces.findIndex((each) => splits.get(each.task) !== each.split)
    if (stray >= 0)
      context.addIssue({ code: 'custom', path: ['traces', stray], message: 'it is of no task that counts' })
    if (new Set(tasks.map((each) => each.task)).size < tasks.length)
      context.addIssue({ code: 'custom', path: ['tasks'], message: 'a task is listed twice' })
  })

export type Evidence = z.output<typeof evidenceSchema>
export type EvidenceTask = z.output<typeof task>
export type EvidenceTrace = z.output<typeof trace>
export type Previous = z.output<typeof previous>

/** A line for each task and trace, which keeps a large suite's file small enough to read. */
export function writeEvidence({ tasks, traces, lastMonth, ...head }: Evidence, figures: object): string {
  const lines = (rows: object[]): string =>
    `[${rows.map((row) => `\n  ${JSON.stringify(row)}`).join(',')}\n ]`
  const opening = JSON.stringify({ ...head, ...figures }, null, 1).slice(0, -2)
  const months = lastMonth ? `\n "lastMonth": ${JSON.stringify(lastMonth)},` : ''
  return `${opening},${months}\n "tasks": ${lines(tasks)},\n "traces": ${lines(traces)}\n}\n`
}
