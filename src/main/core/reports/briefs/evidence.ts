import { z } from 'zod'
import { PROVENANCE_FIELDS, THRESHOLD_NAMES, THRESHOLDS } from '#shared/model/controls.ts'
import { REVIEWS } from '#shared/model/counting.ts'
import { OUTCOMES } from '#shared/model/grade.ts'
import { isCounted, SPLITS } from '#shared/model/task.ts'
import { SCRIPTED, STATUSES } from '#shared/model/trace.ts'
import { withCount } from '../analysis/results.ts'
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
  benchmark: text.optional(),
  copied: flag.optional(),
  /** In an owner's edition alone. */
  title: text.optional(),
  /** It counts, but is not among the comparison's tasks. */
  uncompared: flag.optional(),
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
  /** From format 4, its candidate. */
  model: label,
  status: z.enum(STATUSES),
  /** By its ledger. From format 4, `countOf` gives what the trace counts as. */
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
  sampled: flag.optional(),
  outcome: z.enum(OUTCOMES).nullable(),
  failureReason: text.optional(),
  grades: z.array(z.object({ reviewer: text, outcome: z.enum(OUTCOMES) })).optional(),
  overridden: flag.optional(),
  pending: flag.optional(),
  offPin: flag.optional(),
  passDefined: flag.optional(),
  review: z.enum(REVIEWS).optional(),
  finding: z.enum(['open', 'confirmed']).optional(),
  automatic: z.object({ score, passed: flag.nullable() }).optional(),
  /** On a trace that has notes for the buyer. */
  shown: z
    .object({
      publicTitle: label,
      notes: z.array(z.object({ reviewer: text, signed: flag, about: text, note: text })),
    })
    .optional(),
})

const example = z.object({
  /** Its trace's. */
  digest: text,
  title: text,
  prompt: label,
  /** The start of its patch, or without one of its answer. */
  patch: label,
  answer: label,
  /** The name of a file beside the brief. */
  picture: label,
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

const stratum = z.object({ reviewed: count, real: count })
const findingCounts = z
  .object({
    kind: text,
    model: text,
    scanned: z.int().positive(),
    flagged: count,
    confirmed: count,
    dismissed: count,
    added: count,
    sample: z.object({ flagged: stratum, unflagged: stratum }),
  })
  .refine(
    ({ scanned, flagged, confirmed, dismissed, added, sample }) =>
      confirmed + dismissed <= flagged &&
      flagged + Math.max(added, sample.unflagged.reviewed) <= scanned &&
      sample.flagged.real <= confirmed &&
      sample.flagged.reviewed - sample.flagged.real <= dismissed &&
      sample.unflagged.real <= added &&
      [sample.flagged, sample.unflagged].every(({ real, reviewed }) => real <= reviewed),
    'its counts contradict each other',
  )

const candidate = z.object({ model: text, name: text, replaced: flag, shownAs: text.optional() })

const comparison = z.object({
  tasks: count,
  sharedTasks: count,
  narrowed: z
    .object({
      byModel: flag,
      split: z.enum(SPLITS).nullable(),
      runs: z.array(count),
      since: label,
      shared: flag,
      modelsLeftOut: count,
      tracesLeftOut: count,
    })
    .nullable(),
  setAside: z.object({ earlier: count, rerun: count, rollover: count }),
})

/** What formats 2 and 3, which covered a whole suite, read as. */
const NO_COMPARISON = {
  tasks: 0,
  sharedTasks: 0,
  narrowed: null,
  setAside: { earlier: 0, rerun: 0, rollover: 0 },
}

export const evidenceSchema = z
  .object({
    format: z.literal([2, 3, NEWEST_FORMAT]),
    suite: z.object({ id: text, title: text, version: text }),
    issuedAt: z.iso.datetime(),
    chainHead: text,
    issuer: person,
    countersigner: person.nullable(),
    prose: z.object({
      client: text,
      question: text.default(''),
      summary: text,
      nextStep: text,
      limits: text,
      contact: text,
    }),
    /** The recipient of an owner's edition. */
    owner: text.optional(),
    /** The buyer's own number of tasks a month. */
    volume: count.optional(),
    examples: z.array(example).default([]),
    rubric: z.array(z.object({ component: text, weight: z.number() })),
    // Formats 2 and 3 have no size of a sample.
    thresholds: z.preprocess(
      (stated) => ({ sampleSize: THRESHOLDS.sampleSize.fallback, ...Object(stated) }),
      z.record(z.enum(THRESHOLD_NAMES), z.number()),
    ),
    caveats: z.array(text),
    /** Candidates that ran without a pinned seed or temperature, because they take none. */
    notSent: z
      .array(z.object({ model: text, settings: z.array(z.enum(['seed', 'temperature'])) }))
      .optional(),
    /** Counts alone, since a finding's quote may be a holdout's. */
    findings: z.array(findingCounts).optional(),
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
    candidates: z.array(candidate).default([]),
    comparison: comparison.default(NO_COMPARISON),
    tasks: z.array(task),
    /** Those that count. */
    traces: z.array(trace),
  })
  .superRefine(({ format, tasks, traces, candidates, findings = [] }, context) => {
    const attempts = Map.groupBy(traces, ({ model }) => model)
    if (findings.some(({ model, scanned }) => scanned > (attempts.get(model)?.length ?? 0)))
      context.addIssue({
        code: 'custom',
        path: ['findings'],
        message: 'more traces were scanned than there are',
      })
    const models = new Set<string | null>([null, ...candidates.map(({ model }) => model)])
    if (format >= 4 && (models.size <= candidates.length || traces.some(({ model }) => !models.has(model))))
      context.addIssue({ code: 'custom', path: ['candidates'], message: "they are not its traces' models" })
    const taken = nameTaken(candidates)
    if (taken)
      context.addIssue({ code: 'custom', path: ['candidates'], message: `two are called "${taken}"` })
    const splits = new Map(tasks.filter(isCompared).map((each) => [each.task, each.split]))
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

export type Example = z.output<typeof example>

/** A display name that is also another candidate's name, so that one could pass for the other. */
export function nameTaken(candidates: { model: string; shownAs?: string }[]): string | undefined {
  const plain = (name = ''): string =>
    name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s\p{C}]/gu, '')
  return candidates.find(
    (each) =>
      each.shownAs !== undefined &&
      candidates.some(
        (other) => other !== each && [other.model, other.shownAs].map(plain).includes(plain(each.shownAs)),
      ),
  )?.shownAs
}

/** What the brief calls each candidate. A display name can't hide that a baseline is scripted. */
export function namesIn({ candidates }: Pick<Evidence, 'candidates'>): (model: string) => string {
  const names = new Map(candidates.map(({ model, shownAs }) => [model, shownAs]))
  return (model) => {
    const name = names.get(model)
    return name && model.startsWith(SCRIPTED) && !/scripted/i.test(name)
      ? `${name} (scripted)`
      : name || model
  }
}

export function isCompared(each: EvidenceTask): boolean {
  return isCounted(each) && !each.uncompared
}

/** Each with the score and pass that it counts as. Before format 4, those were its ledger's. */
export function countedIn({ format, traces }: Evidence): EvidenceTrace[] {
  return traces.map((each) =>
    format >= 4 ? withCount(each) : each.status === 'error' ? { ...each, score: null, passed: null } : each,
  )
}

/** A line for each task and trace, which keeps a large suite's file small enough to read. */
export function writeEvidence({ tasks, traces, lastMonth, ...head }: Evidence, figures: object): string {
  const lines = (rows: object[]): string =>
    `[${rows.map((row) => `\n  ${JSON.stringify(row)}`).join(',')}\n ]`
  const opening = JSON.stringify({ ...head, ...figures }, null, 1).slice(0, -2)
  const months = lastMonth ? `\n "lastMonth": ${JSON.stringify(lastMonth)},` : ''
  return `${opening},${months}\n "tasks": ${lines(tasks)},\n "traces": ${lines(traces)}\n}\n`
}
