import { rolloverMarks } from '#core/benchmark/suites/rollovers.ts'
import { againstTaskReader } from '#core/benchmark/traces/against-task.ts'
import { scoreFindings } from '#core/benchmark/traces/findings.ts'
import { fold } from '#core/benchmark/traces/fold.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import { reviewsIn } from '#core/benchmark/traces/reviews.ts'
import { type Traits, traitsReader } from '#core/benchmark/traces/traits.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { byReviewers, type SampledGrade } from './judged.ts'
import type { ScoreRow } from './results.ts'

/** A trace, with what decides its candidate and whether a comparison takes it. */
export interface StoredRow extends ScoreRow {
  ref: number
  /** It answered an earlier prompt, files or budget of its task. */
  earlier: boolean
  settings: string | null
  agent: string | null
  notSent: Traits['notSent']
  /** The run that made it, or the imported log of one run that held it. */
  run: number | null
  log: number | null
  /** The imported file that brought it, or 0. */
  file: number
  runSeed: number | null
  epoch: number | null
  attemptedAt: string | null
  /** Read only for a trace without a date, and only where a comparison has one. */
  addedAt: string | null
  /** How many rollovers came before it reached the vault, and how many of those before it was attempted. */
  period: number
  datedPeriod: number
}

type Columns = Pick<
  StoredRow,
  | 'ref'
  | 'task'
  | 'model'
  | 'status'
  | 'score'
  | 'costUsd'
  | 'latencyMs'
  | 'runSeed'
  | 'epoch'
  | 'attemptedAt'
  | 'addedAt'
  | 'run'
> & {
  taskVersion: number
  importRef: number
  passed: number | null
  pending: number
  metFailure: number
  traits: string
}

// Up to this many tasks, their index finds their traces sooner than a pass over the suite's.
const FEW_TASKS = 200

/** The traces of the given tasks. */
export function readScoreRows(
  db: ReadDb,
  suite: string,
  tasks: Map<number, unknown>,
  dated = false,
): StoredRow[] {
  const reviews = reviewsIn(db, suite)
  const findings = scoreFindings(db)
  const samples = sampledGrades(db, suite)
  const rollovers = rolloverMarks(db, suite)
  const traitsOf = traitsReader()
  const againstTask = againstTaskReader(db)
  const addedAt = dated
    ? 'iif(attempted_at IS NULL, (SELECT min(created_at) FROM parts WHERE trace_ref = t.ref), NULL)'
    : 'NULL'
  const isFew =
    tasks.size <= FEW_TASKS &&
    tasks.size < db.value<number>('SELECT count(*) FROM tasks WHERE suite = ?', suite) / 2
  const stored = db.all<Columns>(
    `SELECT ref, task_ref AS task, task_version AS taskVersion, import_ref AS importRef, model, status, score, passed,
       score_high NOT NULL AS pending, met_failure AS metFailure, cost_usd AS costUsd, latency_ms AS latencyMs,
       run_seed AS runSeed, epoch, attempted_at AS attemptedAt, ${addedAt} AS addedAt, traits,
       iif(import_ref = 0, (SELECT run_ref FROM run_cells WHERE trace_ref = t.ref), NULL) AS run
     FROM visible_traces t WHERE ${isFew ? 'task_ref IN (SELECT value FROM json_each(?))' : 'suite = ?'} ORDER BY ref`,
    isFew ? JSON.stringify([...tasks.keys()]) : suite,
  )
  return stored
    .filter(({ task }) => tasks.has(task))
    .map((trace): StoredRow => {
      const { ref, task, model, attemptedAt } = trace
      const traits = traitsOf(trace.traits)
      const { earlier, stale, offPin } = againstTask(
        { taskRef: task, taskVersion: trace.taskVersion, model },
        traits,
      )
      const reviewed = reviews.get(ref)
      const before = rollovers.filter(({ lastTrace }) => lastTrace < ref)
      // A literal is several times faster than spreading, and this is made for every trace.
      const row: StoredRow = {
        ref,
        task,
        model,
        status: trace.status,
        score: trace.score,
        passed: trace.passed === null ? null : trace.passed === 1,
        pending: stale || trace.pending === 1,
        offPin,
        earlier,
        review: reviewed?.review ?? null,
        finding: findings.get(ref),
        outcome: reviewed?.outcome ?? null,
        metFailure: trace.metFailure === 1,
        costUsd: trace.costUsd,
        latencyMs: trace.latencyMs,
        provider: traits.provider ?? null,
        modelVersion: traits.modelVersion ?? null,
        class: traits.class ?? null,
        settings: traits.settings ?? null,
        agent: traits.agent ?? null,
        notSent: traits.notSent,
        synthetic: traits.synthetic ?? false,
        passDefined: traits.passDefined ?? false,
        automatic: traits.automatic,
        run: trace.run,
        log: traits.logged ? trace.importRef : null,
        file: trace.importRef,
        runSeed: trace.runSeed,
        epoch: trace.epoch,
        attemptedAt,
        addedAt: trace.addedAt,
        period: before.length,
        datedPeriod: before.filter(({ at }) => attemptedAt === null || at <= attemptedAt).length,
      }
      const sample = samples.get(ref)
      // Marks are held against the ledger's rows, so the ledger of a judged trace in the sample is read.
      const ledger = sample && traits.judged && fold(partsOf(db, ref)).scoredBy?.part.ledger
      return sample || traits.judged
        ? Object.assign(row, traits.judged, sample && byReviewers(ledger, sample))
        : row
    })
}

function sampledGrades(db: ReadDb, suite: string): Map<number, SampledGrade[]> {
  const grades = db.all<SampledGrade & { traceRef: number }>(
    `SELECT trace_ref AS traceRef, outcome, detail -> 'marks' AS marks
     FROM current_grades g CROSS JOIN traces t ON t.ref = g.trace_ref
     WHERE t.suite = ? AND g.sampled = 1 AND g.final IS NULL`,
    suite,
  )
  return Map.groupBy(grades, ({ traceRef }) => traceRef)
}
