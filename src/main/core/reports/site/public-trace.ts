import { eachStep, readPatch, readTests } from '#core/benchmark/traces/read.ts'
import { readReviewedTrace } from '#core/review/traces/reviewed-trace.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Grade } from '#shared/model/grade.ts'
import type { LedgerRow } from '#shared/model/ledger.ts'
import type { Step, TestGroup, TraceDetail } from '#shared/model/trace.ts'

const NUMBERS = [
  'status',
  'passed',
  'score',
  'scoreRange',
  'counted',
  'earlier',
  'outcome',
  'createdAt',
  'runSeed',
  'latencyMs',
  'costUsd',
  'inputTokens',
  'outputTokens',
  'taskVersion',
] as const

/** All that the site may say of a trace. Internal notes, metadata and local paths are not in it. */
export interface PublicTrace extends Pick<TraceDetail, (typeof NUMBERS)[number] | 'model'> {
  /** The buyer's notes. */
  notes: Pick<Grade, 'reviewer' | 'outcome' | 'note'>[]
  /** `null` where it is withheld because it overlaps a holdout. */
  content: TraceContent | null
}

export interface TraceContent
  extends Pick<
    TraceDetail,
    'traceId' | 'modelVersion' | 'provider' | 'source' | 'seal' | 'statusDetail' | 'output'
  > {
  ledger: LedgerRow[]
  steps: Step[]
  patch: string | null
  tests: TestGroup[]
}

export function readPublicTrace(db: ReadDb, traceId: string): PublicTrace & { content: TraceContent } {
  const trace = readReviewedTrace(db, traceId)
  const { model, modelVersion, provider, source, seal, statusDetail, output } = trace
  return {
    ...(Object.fromEntries(NUMBERS.map((field) => [field, trace[field]])) as Pick<
      TraceDetail,
      (typeof NUMBERS)[number]
    >),
    model,
    notes: trace.grades
      .filter((grade) => grade.current && grade.forBuyer)
      .map(({ reviewer, outcome, note }) => ({ reviewer, outcome, note })),
    content: {
      traceId,
      modelVersion,
      provider,
      source,
      seal,
      statusDetail,
      output,
      // A reviewer's reason for a mark is an internal note.
      ledger: trace.ledger.map((row) =>
        row.decidedBy === 'reviewer' && row.earned !== null
          ? { ...row, evidence: 'Decided by a reviewer.', original: undefined }
          : row,
      ),
      steps: [...eachStep(db, traceId)],
      patch: readPatch(db, traceId),
      tests: readTests(db, traceId),
    },
  }
}

export function storedImages({ steps }: TraceContent): { blob: string; name: string }[] {
  return steps
    .flatMap((step) => step.images ?? [])
    .flatMap((image) =>
      image.kind === 'stored'
        ? [{ blob: image.blob, name: `${image.blob.slice(0, 16)}.${image.mediaType.split('/')[1]}` }]
        : [],
    )
}
