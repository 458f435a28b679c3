import { isDeepStrictEqual } from 'node:util'
import type { Params } from '#shared/api/index.ts'
import type { Rescoring } from '#shared/api/suites.ts'
import type { Ledger } from '#shared/ledger.ts'
import type { Job } from '../jobs/job.ts'
import { requireSuite, type SuiteDefinition } from '../suites/suites.ts'
import { type TaskVersion, versionsOf } from '../suites/tasks.ts'
import { fold } from '../traces/fold.ts'
import { partsOf } from '../traces/parts.ts'
import type { ReadDb, WriteDb } from '../vault/database.ts'
import { VERSION } from '../version.ts'
import { appendLedger } from './append-ledger.ts'
import { withOpinions } from './opinions.ts'
import { scoreAnswer } from './score-answer.ts'
import { underOneTimeLimit } from './time-limit.ts'

interface Stored {
  ref: number
  taskRef: number
  version: number
}

// Small, because a cancel is noticed between batches and each runaway pattern costs a second.
const BATCH = 25

/** Scores stored outputs with the suite's checks. No model is called. */
export function scoreSuite(job: Job, { suite: id }: Params<'suites.score'>): Rescoring {
  const { db } = job.vault
  const suite = requireSuite(db, id)
  const traces = db.all<Stored>(
    'SELECT ref, task_ref AS taskRef, task_version AS version FROM visible_traces WHERE suite = ? ORDER BY ref',
    id,
  )
  const report: Rescoring = { scored: 0, unchanged: 0, pending: 0, faults: 0, skipped: 0 }
  for (let first = 0; first < traces.length; first += BATCH) {
    // Checks can be slow, so they run before the write lock is taken.
    job.progress({ label: 'Scoring', done: first, total: traces.length })
    const batch = traces.slice(first, first + BATCH)
    const ledgers = underOneTimeLimit(batch.map((trace) => scoringOf(db, trace, suite)))
    db.write((tx) => {
      for (const [index, { ref }] of batch.entries()) {
        const ledger = ledgers[index]
        if (ledger) keep(tx, ref, ledger, report)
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
): Ledger {
  const scoredWith = {
    suiteVersion: suite.version,
    taskVersion: task.version,
    rubric: suite.rubric ?? {},
    holdfast: VERSION,
  }
  return { ...scoreAnswer(task.packet, suite.rubric ?? {}, output), scoredWith }
}

function scoringOf(
  db: ReadDb,
  { ref, taskRef, version }: Stored,
  suite: SuiteDefinition,
): () => Ledger | null {
  const { facts, holder } = fold(partsOf(db, ref))
  const output = holder('output')?.part.output
  if (facts.status === 'error' || output === undefined) return () => null
  const task = scoringVersion(versionsOf(db, taskRef), version)
  return () => (task ? ledgerFor(task, suite, output) : null)
}

/** The newest checks that were written for the question which the model was really asked. */
function scoringVersion(versions: TaskVersion[], ranAgainst: number): TaskVersion | undefined {
  const own = versions.find((each) => each.version === ranAgainst)
  const questionOf = ({ packet }: TaskVersion): unknown => [
    packet.prompt,
    packet.files?.filter((file) => file.input) ?? [],
  ]
  return versions.find(
    (each) =>
      each.packet.checks?.length &&
      own &&
      (own.imported || isDeepStrictEqual(questionOf(each), questionOf(own))),
  )
}

function keep(tx: WriteDb, traceRef: number, fresh: Ledger, report: Rescoring): void {
  const before = fold(partsOf(tx, traceRef)).scoredBy?.part.ledger
  const ledger = { ...fresh, rows: withOpinions(fresh.rows, before?.rows ?? []) }
  const isSame =
    JSON.stringify([ledger.rows, ledger.passMark]) === JSON.stringify([before?.rows, before?.passMark])
  if (!isSame) appendLedger(tx, traceRef, ledger, 'checks')
  report[isSame ? 'unchanged' : 'scored'] += 1
  report.pending += Number(ledger.rows.some((row) => row.earned === null && !row.fault))
  report.faults += Number(ledger.rows.some((row) => row.fault))
}
