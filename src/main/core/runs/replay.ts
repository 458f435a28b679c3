import type { Params } from '#shared/api/index.ts'
import type { Replayed } from '#shared/api/runs.ts'
import type { RecordedCall } from '#shared/calls.ts'
import { excerpt } from '#shared/display.ts'
import type { Ledger, LedgerRow } from '#shared/ledger.ts'
import type { Job } from '../jobs/job.ts'
import type { Reply } from '../providers/wire/call.ts'
import { replyFromExchange, requestBodyFor } from '../providers/wire/recorded.ts'
import { isScrubbedFrom } from '../providers/wire/scrub.ts'
import { anonymised, judgedRow, parseVerdict } from '../scoring/judge.ts'
import { scoreAnswer } from '../scoring/score-answer.ts'
import { requireSuite } from '../suites/suites.ts'
import { packetOf, requireTask } from '../suites/tasks.ts'
import { fold } from '../traces/fold.ts'
import { partsOf } from '../traces/parts.ts'
import { callsIn } from '../traces/read.ts'
import type { ReadDb } from '../vault/database.ts'
import { factsOf } from './attempt.ts'
import { questionFor } from './request.ts'

interface Stored {
  ref: number
  traceId: string
  taskRef: number
  version: number
}

/** What was recorded against what comes out now. `isContent` values are described, never printed: they may be a holdout's. */
type Comparison = [step: number, what: string, recorded: unknown, replayed: unknown, isContent?: boolean]

/** Feeds each trace's recorded responses back through the adapters and the checks. It opens no connection. */
export function replayTraces(job: Job, { suite, task }: Params<'runs.replay'>): Replayed[] {
  const { db } = job.vault
  const taskRef = task === undefined ? null : requireTask(db, requireSuite(db, suite).id, task).taskRef
  const traces = db.all<Stored>(
    `SELECT ref, trace_id AS traceId, task_ref AS taskRef, task_version AS version FROM visible_traces
     WHERE suite = @suite AND task_ref = coalesce(@taskRef, task_ref) ORDER BY ref`,
    { suite: requireSuite(db, suite).id, taskRef },
  )
  return traces.map((trace, done) => {
    job.progress({ label: 'Replaying', done, total: traces.length })
    const comparisons = [...compare(db, trace)]
    const first = comparisons.find(
      ([, , recorded, replayed]) => JSON.stringify(recorded ?? null) !== JSON.stringify(replayed ?? null),
    )
    return {
      traceId: trace.traceId,
      identical: comparisons.length === 0 ? null : !first,
      firstDivergence: first ? describe(first) : null,
    }
  })
}

function* compare(db: ReadDb, { ref, taskRef, version }: Stored): Generator<Comparison> {
  const parts = partsOf(db, ref)
  const { facts, holder, scoredBy } = fold(parts)
  const calls = callsIn(db, parts)
  const call = calls.find((each) => each.check === null)
  const last = call?.exchanges.at(-1)
  if (!call || !last) return
  const question = questionFor(db, packetOf(db, taskRef, version), facts.runSeed ?? 0)
  const model = call.model.slice(call.model.indexOf('/') + 1)
  const request = requestBodyFor(call, { ...question, model, stream: call.stream, timeoutMs: 0 })
  // A local server's key can be an ordinary word, which a prompt may hold too.
  yield [1, 'the request', last.request, isScrubbedFrom(last.request, request) ? last.request : request, true]
  const reply = replyOf(call)
  yield [2, 'the answer', holder('output')?.part.output, reply?.text, true]
  if (!reply) return
  // Facts are stored well formed.
  for (const [name, value] of Object.entries(factsOf(reply)))
    yield [
      2,
      name,
      facts[name as keyof typeof facts],
      typeof value === 'string' ? value.toWellFormed() : value,
    ]
  const ledger = scoredBy?.part.ledger
  if (ledger?.scoredWith)
    yield* compareLedger(
      db,
      taskRef,
      ledger,
      reply,
      calls,
      anonymised(reply.text, [facts.model, facts.modelVersion]),
    )
}

function* compareLedger(
  db: ReadDb,
  taskRef: number,
  { rows, scoredWith }: Ledger,
  reply: Reply,
  calls: RecordedCall[],
  seenByJudge: string,
): Generator<Comparison> {
  const fresh = scoreAnswer(
    packetOf(db, taskRef, scoredWith?.taskVersion ?? 1),
    scoredWith?.rubric ?? {},
    reply.text,
  ).rows
  const verdicts = calls.flatMap((call) =>
    call.check === null ? [] : (parseVerdict(replyOf(call)?.text ?? '') ?? []),
  )
  const rejudged = (row: LedgerRow, recorded: LedgerRow): LedgerRow => {
    // A rescoring can renumber the checks, so a verdict is known by what it said.
    const judged = verdicts.map((verdict) => judgedRow(row, verdict, seenByJudge, recorded.decider ?? ''))
    return (
      judged.findLast(
        (each) => each.evidence === recorded.evidence && Boolean(each.earned) === Boolean(recorded.earned),
      ) ?? row
    )
  }
  yield [3, 'the number of checks', rows.length, fresh.length]
  for (const [index, recorded] of rows.entries()) {
    const row = fresh[index]
    // A reviewer's decision is a person's, and has nothing to replay.
    if (!row || recorded.decidedBy === 'reviewer') continue
    const replayed =
      recorded.decidedBy === 'judge' && recorded.earned !== null ? rejudged(row, recorded) : row
    yield [3, `what check ${index + 1} earned`, recorded.earned, replayed.earned]
    yield [3, `the span of check ${index + 1}`, recorded.span, replayed.span]
  }
}

function replyOf({ exchanges }: RecordedCall): Reply | null {
  const last = exchanges.at(-1)
  return last ? replyFromExchange(last) : null
}

function describe([step, what, recorded, replayed, isContent]: Comparison): Replayed['firstDivergence'] {
  const [before, after] = [String(recorded ?? ''), String(replayed ?? '')]
  if (!isContent)
    return {
      step,
      what,
      recorded: excerpt(JSON.stringify(recorded ?? null)),
      replayed: excerpt(JSON.stringify(replayed ?? null)),
    }
  let same = 0
  while (same < before.length && before[same] === after[same]) same += 1
  return {
    step,
    what,
    recorded: `${before.length} characters`,
    replayed: `${after.length} characters, differing from character ${same + 1}`,
  }
}
