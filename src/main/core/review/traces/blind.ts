import { modelsOf } from '#core/benchmark/traces/counts.ts'
import { fold } from '#core/benchmark/traces/fold.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { type Mask, maskDeep, maskOf, maskStep } from '#core/benchmark/traces/mask-names.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import { readPatch, readSteps } from '#core/benchmark/traces/read.ts'
import { readRecorded } from '#core/benchmark/traces/recorded.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Page } from '#shared/api/method.ts'
import { tellsVerdict } from '#shared/model/finding.ts'
import type { Grade } from '#shared/model/grade.ts'
import { type LedgerRow, UNSCORED } from '#shared/model/ledger.ts'
import type { Note } from '#shared/model/note.ts'
import type { Recorded } from '#shared/model/playback.ts'
import type { Criterion } from '#shared/model/queue.ts'
import { PROSE_FIELDS, type TaskPacket } from '#shared/model/task.ts'
import type { Step, TraceDetail, TraceImage } from '#shared/model/trace.ts'
import { readReviewedTrace } from './reviewed-trace.ts'

/** A trace as a blind reviewer may see it. Tests, grading and recorded calls have no blind form. */
export interface BlindView {
  mask: Mask
  /** Holds only the owner's grades and notes, unless `peers` asks for everyone's. */
  detail(standIn: string, peers?: boolean): TraceDetail & { criteria: Criterion[] }
  steps(after: number, limit: number): Page<Step>
  patch(): string | null
  playback(): Recorded
}

export function blindView(db: ReadDb, traceId: string): BlindView {
  const { ref, suite } = requireTrace(db, traceId)
  // Every model of the suite, or the names left standing would tell which one wrote the trace.
  const mask = maskOf([...modelsOf(db, suite), ...namesOf(db, ref)])
  const callId = (id: string): string => sha256(id).slice(0, 12)
  return {
    mask,
    detail(standIn, peers = false) {
      const trace = readReviewedTrace(db, traceId)
      const criteria = criteriaOf(trace.ledger).map((each) => ({
        ...each,
        description: mask(each.description),
      }))
      return { ...blindDetail(trace, mask, peers), traceId: standIn, criteria }
    },
    steps(after, limit) {
      const page = readSteps(db, traceId, after, limit)
      return { ...page, items: page.items.map((step) => maskStep(step, mask, callId)) }
    },
    patch() {
      const patch = readPatch(db, traceId)
      return patch && mask(patch)
    },
    playback() {
      const { playback } = readRecorded(db, ref)
      const attempts = playback?.attempts?.map((attempt) => ({ ...attempt, results: [] }))
      return {
        playback: playback && maskDeep({ ...playback, attempts }, mask),
        grading: null,
        replayable: false,
      }
    },
  }
}

function namesOf(db: ReadDb, traceRef: number): (string | null)[] {
  const { facts } = fold(partsOf(db, traceRef))
  const run = db.value<string | null>('SELECT run_name FROM traces WHERE ref = ?', traceRef)
  return [facts.provider, facts.modelVersion, run]
}

export function criteriaOf(rows: LedgerRow[]): Criterion[] {
  return rows.flatMap(({ check, description = check, weight, ...row }) => {
    const asks = (row.original ?? row).decidedBy
    return asks === 'reviewer' || asks === 'judge' ? [{ check, description, weight, asks }] : []
  })
}

/** Names every field, so that one added to a trace can't pass unless someone lets it. */
function blindDetail(trace: TraceDetail, mask: Mask, peers: boolean): Omit<TraceDetail, 'traceId'> {
  const { suite, split, status, taskVersion, masked, stepCount, images, hasPatch, failureReasons, draft } =
    trace
  const isShown = (entry: Grade | Note): boolean => peers || entry.own
  const theirs = <Entry extends Grade | Note>(entry: Entry): Entry =>
    entry.own ? entry : { ...maskDeep(entry, mask), reviewer: entry.reviewer }
  const stored = (image: TraceImage | null): TraceImage | null => (image?.kind === 'stored' ? image : null)
  return {
    suite,
    split,
    // An attempt at a phased task ends as failed exactly when it did not pass.
    status: trace.hasPhases && status !== 'error' ? 'completed' : status,
    taskVersion,
    masked,
    stepCount,
    images,
    hasPatch,
    failureReasons,
    draft,
    ...UNSCORED,
    counted: { score: null, passed: null, countedAs: 'unscored' },
    passedChecks: null,
    earlier: false,
    settings: null,
    model: null,
    modelNamedBy: null,
    modelVersion: null,
    provider: null,
    source: null,
    seal: null,
    endedBy: null,
    statusDetail: null,
    createdAt: null,
    runSeed: null,
    epoch: null,
    reviewerNote: null,
    outcome: null,
    latencyMs: null,
    costUsd: null,
    inputTokens: null,
    outputTokens: null,
    toolCalls: null,
    actions: null,
    scoredWith: null,
    hasTests: false,
    hasCalls: false,
    ledger: [],
    // By step, since the usual order puts first those that hold up a pass. An id could be looked up.
    findings: trace.findings
      .filter(({ kind }) => !tellsVerdict(kind))
      .map((each) => ({
        ...each,
        finding: each.kind,
        traceId: '',
        task: '',
        model: null,
        quote: mask(each.quote),
        cause: each.origin === 'reviewer' ? '' : mask(each.cause),
      }))
      .sort((a, b) => (a.step ?? 0) - (b.step ?? 0) || a.kind.localeCompare(b.kind)),
    toCheck: trace.toCheck.filter((kind) => !tellsVerdict(kind)),
    earlierLedgers: [],
    origins: [],
    metadata: {},
    hasPhases: trace.hasPhases,
    task: mask(trace.task),
    packet: blindPacket(trace.packet, mask),
    output: trace.output && mask(trace.output),
    imageList: trace.imageList.filter(({ image }) => stored(image)),
    screenshots: trace.screenshots.map(({ name, before, after }) => ({
      name: mask(name),
      before: stored(before),
      after: stored(after),
    })),
    grades: trace.grades.filter(isShown).map(theirs),
    notes: trace.notes.filter(isShown).map(theirs),
  }
}

/** What the task asks and what to look for. Its pins name a model, and its source may. */
function blindPacket(packet: TaskPacket, mask: Mask): TaskPacket {
  const { split, title, prompt, expectedEvidence, domain, category, difficulty } = packet
  const prose = Object.fromEntries(PROSE_FIELDS.map(([field]) => [field, packet[field]]))
  const texts = Object.entries({ title, prompt, expectedEvidence, domain, category, difficulty, ...prose })
  return { split, ...Object.fromEntries(texts.map(([field, text]) => [field, maskDeep(text, mask)])) }
}
