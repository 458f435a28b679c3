import type { RecordedCall } from '#shared/calls.ts'
import { awaitsJudge, type LedgerRow } from '#shared/ledger.ts'
import type { Model } from '../providers/models.ts'
import type { Reply } from '../providers/wire/call.ts'
import { appendLedger } from '../scoring/append-ledger.ts'
import { anonymised, JUDGE_ASKS, judgedRow, judgeQuestion, parseVerdict } from '../scoring/judge.ts'
import { packetOf } from '../suites/tasks.ts'
import { fold } from '../traces/fold.ts'
import { partsOf } from '../traces/parts.ts'
import type { WriteDb } from '../vault/database.ts'
import type { RunContext } from './attempt.ts'
import { guessJudgingCost } from './estimate.ts'
import type { Judging } from './plan.ts'
import { promptStep } from './request.ts'
import { causeOf, type Performed, type Work } from './work.ts'

/** One pending row: asks the judge until its reply can be read. Failing that, the row is left for a reviewer. */
export function judgingWork(
  { db, run }: RunContext,
  judge: Model,
  { traceRef, taskRef, check }: Judging,
): Work {
  const { facts, holder, scoredBy } = fold(partsOf(db, traceRef))
  const ledger = scoredBy?.part.ledger
  const version = ledger?.scoredWith?.taskVersion ?? 1
  const packet = packetOf(db, taskRef, version)
  const row = ledger?.rows.find((each) => each.check === check && awaitsJudge(each))
  const answer = anonymised(holder('output')?.part.output ?? '', [facts.model, facts.modelVersion])

  async function perform(...[ask, mustStop]: Parameters<Work['perform']>): Promise<Performed> {
    const calls: RecordedCall[] = []
    const replies: Reply[] = []
    const done = (change: (open: LedgerRow) => LedgerRow, setback?: string): Performed => ({
      kind: 'done',
      replies,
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
      if (asked > 0 && mustStop()) return { kind: 'undone', replies }
      const { outcome, call } = await ask(
        judgeQuestion(promptStep(db, packet), row.description ?? '', answer, asked > 0),
      )
      calls.push({ ...call, check })
      if (outcome.kind === 'pause' || outcome.kind === 'cancelled') return { kind: 'undone', replies }
      if (outcome.kind === 'error')
        return leftOpen(`The judge ${judge.name} could not be asked: ${outcome.message}`, causeOf(call))
      replies.push(outcome.reply)
      const verdict = parseVerdict(outcome.reply.text)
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
    purpose: `Sent to the judge ${judge.name}`,
    guessUsd: guessJudgingCost(judge, packet) ?? 0,
    perform,
  }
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
