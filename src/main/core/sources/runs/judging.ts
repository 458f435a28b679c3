import { appendLedger } from '#core/benchmark/scoring/append-ledger.ts'
import { answerStartIn } from '#core/benchmark/scoring/inline-reasoning.ts'
import { packetOf } from '#core/benchmark/tasks/tasks.ts'
import { type Folded, fold, type SlottedPart } from '#core/benchmark/traces/fold.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { RecordedCall } from '#shared/model/calls.ts'
import { awaitsJudge, type LedgerRow } from '#shared/model/ledger.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { Model } from '../providers/models.ts'
import type { RunContext } from './attempt.ts'
import { promptBytes } from './estimate.ts'
import { anonymised, JUDGE_ASKS, judgedRow, judgeQuestion, parseJudgeReply } from './judge-question.ts'
import type { Judging } from './plan.ts'
import { promptStep } from './request.ts'
import { type Ask, causeOf, type Performed, type Work } from './work.ts'

/** One pending row: asks the judge until its reply can be read. Failing that, the row is left for a reviewer. */
export function judgingWork(
  { db, run }: RunContext,
  judge: Model,
  { traceRef, taskRef, check }: Judging,
): Work {
  const folded = fold(partsOf(db, traceRef))
  const ledger = folded.scoredBy?.part.ledger
  const version = ledger?.scoredWith?.taskVersion ?? 1
  const packet = packetOf(db, taskRef, version)
  const row = ledger?.rows.find((each) => each.check === check && awaitsJudge(each))
  const answer = seenByJudge(db, folded, packet)

  async function perform(ask: Ask): Promise<Performed> {
    const calls: RecordedCall[] = []
    const done = (change: (open: LedgerRow) => LedgerRow, setback?: string): Performed => ({
      kind: 'done',
      setback,
      store(tx) {
        if (row) replaceRow(tx, traceRef, row, change, calls)
        tx.run(
          'UPDATE run_judgings SET done = 1 WHERE run_ref = ? AND trace_ref = ? AND check_name = ?',
          run,
          traceRef,
          check,
        )
      },
    })
    const leftOpen = (why: string, cause: string): Performed =>
      done(
        (open) => ({ ...open, evidence: `${why} It awaits a reviewer.` }),
        row && `Checks left pending by the judge ${judge.name}, ${cause}`,
      )
    for (let asked = 0; row && asked < JUDGE_ASKS; asked++) {
      const answered = await ask(
        judgeQuestion(promptStep(db, packet), row.description ?? '', answer, asked > 0),
      )
      if (!answered) return { kind: 'undone' }
      const { outcome, call } = answered
      calls.push({ ...call, check })
      if (outcome.kind === 'error')
        return leftOpen(`The judge ${judge.name} could not be asked: ${outcome.message}`, causeOf(call))
      const verdict = parseJudgeReply(outcome.reply.text, answer)
      if (verdict) return done((open) => judgedRow(open, verdict, answer, judge.name))
    }
    return leftOpen(
      `The judge ${judge.name} gave no readable verdict in ${JUDGE_ASKS} tries.`,
      'no readable verdict',
    )
  }

  const id = db.value<string>('SELECT id FROM tasks WHERE ref = ?', taskRef)
  return {
    task: { id, taskRef, version },
    key: `${traceRef} ${check}`,
    purpose: `Sent to the judge ${judge.name}`,
    firstCall: { inputTokens: promptBytes(packet) + Buffer.byteLength(answer) },
    perform,
  }
}

/** A coding task's answer is only a summary, so its patch follows. */
export function seenByJudge(
  db: ReadDb,
  { facts, holder }: Folded<SlottedPart>,
  { coding }: TaskPacket,
): string {
  const patch = coding && holder('patch')?.part.patch
  const output = holder('output')?.part.output ?? ''
  // Reasoning that an import left in the output is blanked, so that spans still fit.
  const start = answerStartIn(output)
  const text =
    ' '.repeat(start) + output.slice(start) + (patch ? `\n\nThe patch:\n${readBlob(db, patch)}` : '')
  return anonymised(text, [facts.model, facts.modelVersion])
}

/** The ledger is read afresh: another row, a reviewer or a rescoring may have changed it while the judge thought. */
function replaceRow(
  tx: WriteDb,
  traceRef: number,
  asked: LedgerRow,
  change: (open: LedgerRow) => LedgerRow,
  calls: RecordedCall[],
): void {
  const ledger = fold(partsOf(tx, traceRef)).scoredBy?.part.ledger
  const isAsked = (row: LedgerRow): boolean =>
    awaitsJudge(row) && row.check === asked.check && row.description === asked.description
  if (ledger?.rows.some(isAsked))
    appendLedger(
      tx,
      traceRef,
      { ...ledger, rows: ledger.rows.map((row) => (isAsked(row) ? change(row) : row)) },
      'judge',
      calls,
    )
}
