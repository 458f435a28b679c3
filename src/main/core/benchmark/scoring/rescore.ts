import { VERSION } from '#core/lib/version.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Rescoring } from '#shared/api/suites.ts'
import type { Ledger } from '#shared/model/ledger.ts'
import { taskHistory } from '../tasks/answered.ts'
import type { SuiteDefinition } from '../tasks/suites.ts'
import type { TaskVersion } from '../tasks/tasks.ts'
import { fold } from '../traces/fold.ts'
import { isScripted, partsOf } from '../traces/parts.ts'
import type { CodeWork } from './answer.ts'
import { appendLedger } from './append-ledger.ts'
import { withOpinions } from './opinions.ts'
import { scoreAnswer } from './score-answer.ts'
import { withScriptedReview } from './scripted-review.ts'
import { type StoredTrace, scoringVersion, storedWork } from './stored.ts'
import { underOneTimeLimit } from './time-limit.ts'

// Small, because a cancel is noticed between batches and each runaway pattern costs a second.
const BATCH = 25

type Counts = Omit<Rescoring, 'graded' | 'errors'>

/** Scores stored outputs and graded patches with the suite's checks. No model is called, and no code is run. */
export function rescore(job: Job, suite: SuiteDefinition, traces: StoredTrace[]): Counts {
  const { db } = job.vault
  const report: Counts = { scored: 0, unchanged: 0, pending: 0, faults: 0, skipped: 0 }
  for (let first = 0; first < traces.length; first += BATCH) {
    // Checks can be slow, so they run before the write lock is taken.
    job.progress({ label: 'Scoring', done: first, total: traces.length })
    const batch = traces.slice(first, first + BATCH)
    const ledgers = underOneTimeLimit(batch.map((trace) => scoringOf(db, trace, suite)))
    db.write((tx) => {
      for (const [index, trace] of batch.entries()) {
        const ledger = ledgers[index]
        if (ledger) keep(tx, trace, ledger, report)
        else report.skipped += 1
      }
    })
  }
  return report
}

export function ledgerFor(
  task: Pick<TaskVersion, 'packet' | 'version'>,
  suite: SuiteDefinition,
  output: string,
  work?: CodeWork,
): Ledger {
  const scoredWith = {
    suiteVersion: suite.version,
    taskVersion: task.version,
    rubric: suite.rubric ?? {},
    holdfast: VERSION,
  }
  return { ...scoreAnswer(task.packet, suite.rubric ?? {}, output, work), scoredWith }
}

function scoringOf(db: ReadDb, trace: StoredTrace, suite: SuiteDefinition): () => Ledger | null {
  const parts = partsOf(db, trace.ref)
  const { facts, holder } = fold(parts)
  const task = facts.status === 'error' ? undefined : scoringVersion(db, trace)
  const output = holder('output')?.part.output
  const work = task && storedWork(db, trace, task.packet)
  if (!task || (task.packet.coding ? work : output) === undefined) return () => null
  return () => {
    const ledger = ledgerFor(task, suite, output ?? '', work)
    return isScripted(parts) ? withScriptedReview(ledger, output ?? '', work) : ledger
  }
}

function keep(tx: WriteDb, { ref: traceRef, taskRef }: StoredTrace, fresh: Ledger, report: Counts): void {
  const before = fold(partsOf(tx, traceRef)).scoredBy?.part.ledger
  const ledger = { ...fresh, rows: withOpinions(fresh.rows, before?.rows ?? []) }
  const isSame =
    JSON.stringify([ledger.rows, ledger.passMark]) === JSON.stringify([before?.rows, before?.passMark])
  const version = before?.scoredWith?.taskVersion
  // A ledger of other checks is no result, so it is replaced even by one that reads the same.
  const isStale = (): boolean =>
    version !== fresh.scoredWith?.taskVersion && taskHistory(tx, taskRef).otherChecks.has(version ?? 0)
  if (!isSame || isStale()) appendLedger(tx, traceRef, ledger, 'checks')
  report[isSame ? 'unchanged' : 'scored'] += 1
  report.pending += Number(ledger.rows.some((row) => row.earned === null && !row.fault))
  report.faults += Number(ledger.rows.some((row) => row.fault))
}
