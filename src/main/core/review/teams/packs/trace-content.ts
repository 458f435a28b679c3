import { ledgerOf } from '#core/benchmark/scoring/decide.ts'
import type { PartDraft } from '#core/benchmark/traces/part.ts'
import { portableFacts } from '#core/benchmark/traces/portable.ts'
import { eachStep, readPatch, readTests, readTrace } from '#core/benchmark/traces/read.ts'
import { readRecorded } from '#core/benchmark/traces/recorded.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { type Ledger, type LedgerRow, withHeldPoints, withoutReviewer } from '#shared/model/ledger.ts'
import type { Criterion } from '#shared/model/queue.ts'
import type { Screenshot, Step, TraceImage } from '#shared/model/trace.ts'
import { type SentFindings, sentFindings } from '../../findings/in-packs.ts'
import { blindView } from '../../traces/blind.ts'
import { readReviewedTrace } from '../../traces/reviewed-trace.ts'
import { type AssignedTrace, reviewersPacket } from './format.ts'

// Neither form holds other reviewers' work, recorded calls or an import's metadata.

export interface PackedTrace extends SentFindings {
  task: AssignedTrace['task']
  content: Omit<PartDraft, 'slot'>
}

/** Exactly what the desk shows of a blind trace, so the two can't drift apart. */
export function blindContent(db: ReadDb, traceId: string): PackedTrace {
  const view = blindView(db, traceId)
  const { task, packet, split, status, output, stepCount, screenshots, criteria, findings, toCheck } =
    view.detail(traceId)
  const { canary } = readTrace(db, traceId).packet
  return {
    task: { id: task, packet: reviewersPacket.parse({ ...packet, split, canary }) },
    ...sentFindings.parse({ findings: findings.filter(({ origin }) => origin !== 'reviewer'), toCheck }),
    content: {
      facts: { status },
      output,
      patch: view.patch(),
      ...withImages(db, view.steps(0, stepCount).items, screenshots),
      playback: view.playback().playback ?? undefined,
      ledger: criteria.length > 0 ? blankLedger(criteria) : undefined,
    },
  }
}

export function openContent(db: ReadDb, traceId: string, traceRef: number): PackedTrace {
  const trace = readReviewedTrace(db, traceId)
  const { playback, grading } = readRecorded(db, traceRef)
  const ledger = ledgerOf(db, traceRef)
  return {
    task: { id: trace.task, packet: reviewersPacket.parse({ ...trace.packet, split: trace.split }) },
    ...sentFindings.parse(trace),
    content: {
      facts: portableFacts.parse(trace),
      output: trace.output,
      patch: readPatch(db, traceId),
      ...withImages(db, [...eachStep(db, traceId)], trace.screenshots),
      playback: playback ?? undefined,
      grading: grading ?? undefined,
      tests: readTests(db, traceId),
      ledger: ledger && { ...ledger, rows: withHeldPoints(ledger.rows.map(withoutReviewer)) },
    },
  }
}

function withImages(
  db: ReadDb,
  steps: Step[],
  shots: Screenshot[],
): Pick<PartDraft, 'steps' | 'screenshots'> {
  const inline = (image: TraceImage): string =>
    image.kind === 'stored'
      ? `data:${image.mediaType};base64,${readBlob(db, image.blob).toString('base64')}`
      : image.reference
  return {
    steps: steps.map((step) => ({ ...step, images: step.images?.map(inline) })),
    screenshots: shots.map(({ name, before, after }) => ({
      name,
      before: before && inline(before),
      after: after && inline(after),
    })),
  }
}

function blankLedger(criteria: Criterion[]): Ledger {
  const blank = { component: null, earned: null, evidence: '' }
  const rows = criteria.map(({ asks, ...row }): LedgerRow => ({ ...row, ...blank, decidedBy: asks }))
  const weight = rows.reduce((left, row) => left - row.weight, 100)
  // The row stays undecided, or the reviewer's marks alone would look like the trace's score.
  const withheld: LedgerRow = {
    ...blank,
    check: 'withheld',
    weight,
    decidedBy: 'rule',
    evidence: 'A blind pack withholds the other checks.',
  }
  return { rows: weight > 1e-6 ? [...rows, withheld] : rows }
}
