import type { CodeWork } from '#core/benchmark/scoring/answer.ts'
import { scoreAnswer } from '#core/benchmark/scoring/score-answer.ts'
import { withScriptedReview } from '#core/benchmark/scoring/scripted-review.ts'
import type { StoredTrace } from '#core/benchmark/scoring/stored.ts'
import { testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { packetOf } from '#core/benchmark/tasks/tasks.ts'
import { type Folded, fold } from '#core/benchmark/traces/fold.ts'
import { isScripted, partsOf, type StoredPart } from '#core/benchmark/traces/parts.ts'
import { callsIn } from '#core/benchmark/traces/read.ts'
import { countOf } from '#core/lib/documents/loose.ts'
import { canonicalJson } from '#core/lib/signing/canonical.ts'
import { testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { RecordedCall } from '#shared/model/calls.ts'
import { type Ledger, type LedgerRow, withoutReviewer } from '#shared/model/ledger.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { Reply } from '../../providers/wire/call.ts'
import { replyFromExchange } from '../../providers/wire/recorded.ts'
import { requestBodyFor } from '../../providers/wire/request-body.ts'
import { isScrubbedFrom } from '../../providers/wire/scrub.ts'
import { judgedRow, parseJudgeReply } from '../judge-question.ts'
import { seenByJudge } from '../judging.ts'
import type { Question } from '../request.ts'
import type { ReplayCheck } from './comparison.ts'

/** A trace, as a replay reads it. */
export interface ReplayedTrace extends StoredTrace {
  db: ReadDb
  folded: Folded<StoredPart>
  /** The version that it ran against, and the one that scored it. */
  packet: TaskPacket
  scoredPacket: TaskPacket
  ledger: Ledger | undefined
  /** The model's own calls, and the judge's. */
  calls: RecordedCall[]
  judgeCalls: RecordedCall[]
  scripted: boolean
}

export function recordOf(db: ReadDb, trace: StoredTrace): ReplayedTrace {
  const parts = partsOf(db, trace.ref)
  const folded = fold(parts)
  const ledger = folded.scoredBy?.part.ledger
  const calls = callsIn(db, parts)
  return {
    ...trace,
    db,
    folded,
    ledger,
    packet: packetOf(db, trace.taskRef, trace.version),
    scoredPacket: packetOf(db, trace.taskRef, ledger?.scoredWith?.taskVersion ?? trace.version),
    calls: calls.filter((call) => call.check === null),
    judgeCalls: calls.filter((call) => call.check !== null),
    scripted: isScripted(parts),
  }
}

export function replyOf({ exchanges }: RecordedCall): Reply | null {
  const last = exchanges.at(-1)
  return last ? replyFromExchange(last) : null
}

export function compareRequest(step: number, call: RecordedCall, question: Question): ReplayCheck {
  const recorded = call.exchanges.at(-1)?.request ?? ''
  const model = call.model.slice(call.model.indexOf('/') + 1)
  // A call of vault format 15 kept no set-up. It sent no reasoning back, and its settings have its output cap.
  const setup = call.setup ?? {
    model,
    echoes: undefined,
    maxTokens: question.maxTokens ?? countOf(call.settings.max_tokens) ?? undefined,
  }
  const pinned = call.setup ? { ...question, maxTokens: undefined } : question
  const request = requestBodyFor(call, {
    ...pinned,
    ...setup,
    seed: call.setup && call.setup.seed === undefined ? undefined : question.seed,
    temperature: question.temperature,
    stream: call.stream,
    timeoutMs: 0,
  })
  // Fields are compared whatever their order, and without `store`, which Gemini was not always sent.
  const [before, now] = [recorded, request].map((body) =>
    canonicalJson({ ...recordOfBody(body), store: undefined }),
  ) as [string, string]
  // A local server's key can be an ordinary word, which a prompt may hold too.
  return [step, 'the request', before, isScrubbedFrom(before, now) ? before : now, true]
}

function recordOfBody(body: string): object {
  return JSON.parse(body || '{}', (_, value) => (typeof value === 'string' ? value.toWellFormed() : value))
}

export function compareTests(
  step: number,
  { packet, scoredPacket }: ReplayedTrace,
  recorded: Grading | null,
  grading: Grading,
): ReplayCheck[] {
  const before = testStatusesIn(recorded?.results ?? [])
  const now = testStatusesIn(grading.results)
  return testSetsOf(scoredPacket)
    .flatMap((set) => set.names)
    .map((name, index) => [
      step,
      packet.split === 'public' ? `the test "${name}"` : `test ${index + 1}`,
      before(name),
      now(name),
    ])
}

export function* compareLedger(
  step: number,
  record: ReplayedTrace,
  output: string,
  work?: CodeWork,
): Generator<ReplayCheck> {
  const { db, folded, ledger, scoredPacket, judgeCalls, scripted } = record
  if (!ledger?.scoredWith) return
  const scored = scoreAnswer(scoredPacket, ledger.scoredWith.rubric, output, work)
  const fresh = (scripted ? withScriptedReview(scored, output, work) : scored).rows
  const verdicts = judgeCalls.flatMap((call) => parseJudgeReply(replyOf(call)?.text ?? '', '') ?? [])
  const rejudged = (row: LedgerRow, recorded: LedgerRow): LedgerRow => {
    // A rescoring can renumber the checks, so a verdict is known by what it said.
    const seen = seenByJudge(db, folded, scoredPacket)
    const judged = verdicts.map((verdict) => judgedRow(row, verdict, seen, recorded.decider ?? ''))
    return (
      judged.findLast(
        (each) => each.evidence === recorded.evidence && Boolean(each.earned) === Boolean(recorded.earned),
      ) ?? row
    )
  }
  yield [step, 'the number of checks', ledger.rows.length, fresh.length]
  for (const [index, recorded] of ledger.rows.map(withoutReviewer).entries()) {
    const row = fresh[index]
    // A reviewer's decision is a person's, and has nothing to replay.
    if (!row || recorded.decidedBy === 'reviewer') continue
    const replayed =
      recorded.decidedBy === 'judge' && recorded.earned !== null ? rejudged(row, recorded) : row
    yield [step, `what check ${index + 1} earned`, recorded.earned, replayed.earned]
    yield [step, `the span of check ${index + 1}`, recorded.span, replayed.span]
  }
}
