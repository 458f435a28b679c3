import { z } from 'zod'
import type { RecordedCall } from '../model/calls.ts'
import type { Grade, GradeDraft } from '../model/grade.ts'
import { OUTCOMES } from '../model/grade.ts'
import type { Recorded } from '../model/playback.ts'
import { SPLITS } from '../model/task.ts'
import {
  STATUSES,
  type Step,
  type TestGroup,
  TRACE_RESULTS,
  type TraceDetail,
  type TraceSummary,
} from '../model/trace.ts'
import { label, type Page, pageOf, suiteId, takes, text } from './method.ts'
import { gradeDraft, gradeFields, noteText } from './review-bodies.ts'

export const traceFilter = z.strictObject({
  model: label.optional(),
  task: label.optional(),
  split: z.enum(SPLITS).optional(),
  result: z.enum(TRACE_RESULTS).optional(),
  status: z.enum(STATUSES).optional(),
  graded: z.boolean().optional(),
  /** Only on the tasks that this model has passed at least once. */
  passedBy: label.optional(),
  /** Only on the tasks where this model's mean score is above that of `model`. */
  outscoredBy: label.optional(),
  /** Has a finding of this kind that is not dismissed. */
  finding: label.optional(),
  /** Is in the sample for this kind, and undecided. */
  sampledFor: label.optional(),
  failureReason: label.optional(),
  /** A reviewer gave it this outcome. */
  outcome: z.enum(OUTCOMES).optional(),
  domain: label.optional(),
  category: label.optional(),
  difficulty: label.optional(),
  /** Part of a task's id or title, a model's name or a trace's id. */
  text: text.max(500).optional(),
})
export type TraceFilter = z.output<typeof traceFilter>

export type PlacedStep = [position: number, step: Step]

const inSuite = { suite: suiteId, filter: traceFilter.default({}) }
const traceId = label

export const traceMethods = {
  'traces.list': takes({ ...inSuite, ...pageOf }).returns<Page<TraceSummary>>(),
  'traces.count': takes(inSuite).returns<number>(),
  /** The values that the suite has to filter by. */
  'traces.choices': takes({ suite: suiteId }).returns<
    Record<'domain' | 'difficulty' | 'failureReason' | 'finding', string[]>
  >(),
  'traces.neighbours': takes({ ...inSuite, traceId }).returns<{
    previous: string | null
    next: string | null
  }>(),
  'traces.get': takes({ traceId }).returns<TraceDetail>(),
  'traces.steps': takes({ traceId, ...pageOf }).returns<Page<Step>>(),
  /** Of the steps that `traces.steps` would give, those that hold `text`; without it, those that failed. */
  'traces.sift': takes({ traceId, ...pageOf, text: text.max(500).optional() }).returns<PlacedStep[]>(),
  'traces.patch': takes({ traceId }).returns<string | null>(),
  'traces.calls': takes({ traceId }).returns<RecordedCall[]>(),
  'traces.tests': takes({ traceId }).returns<TestGroup[]>(),
  'traces.playback': takes({ traceId }).returns<Recorded>(),
  /** The owner's decision on a row that awaits a reviewer, or that a judge left undecided. */
  'traces.decide': takes({
    traceId,
    check: label,
    met: z.boolean(),
    reason: noteText.default(''),
  }).returns<null>(),
  /** Replaces what a rule, a judge or an import decided. A `met` of `null` restores it. */
  'traces.override': takes({
    traceId,
    check: label,
    met: z.boolean().nullable(),
    reason: noteText.default(''),
  }).returns<null>(),
  /** Without `note`, a revision keeps the reviewer's earlier note and its audience. */
  'grades.save': takes({ traceId, ...gradeFields }).returns<Grade>(),
  /** `traceId` may be the id of a queue's item. If another window has written meanwhile, it returns the two drafts merged. */
  'grades.draft': takes({
    traceId,
    draft: gradeDraft.nullable(),
    final: z.boolean().optional(),
    /** The draft that the caller last knew to be stored. */
    after: gradeDraft.nullable().optional(),
  }).returns<GradeDraft | null>(),
}
