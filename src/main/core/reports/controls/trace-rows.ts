import type { TaskState } from '#core/benchmark/tasks/states.ts'
import { keptCount } from '#core/benchmark/traces/counts.ts'
import { traitsReader } from '#core/benchmark/traces/traits.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import { PROVENANCE_FIELDS, type ProvenanceField } from '#shared/model/controls.ts'
import type { ControlTrace } from './rows.ts'

/** A trace, with what an audit needs beyond the controls. */
export interface TraceRow extends ControlTrace {
  ref: number
  taskVersion: number
  passed: boolean | null
  provider: string | null
  modelVersion: string | null
  source: string | null
  createdAt: string | null
  inputTokens: number | null
  outputTokens: number | null
  cutOff: boolean
}

type Stored = Omit<TraceRow, 'passed'> & { taskRef: number; passed: number | null; traits: string }
type Reader = (task: TaskState, revision: number, hasStatus: boolean) => TraceRow[]

/** Reads a suite's traces in one pass, since a task's own lie on as many pages, and gives them out by task. */
export function traceRowReader(db: ReadDb, suite: string, reporter?: Reporter): Reader {
  const noted = notedTraces(db)
  const traitsOf = traitsReader()
  const total = keptCount(db, suite)
  const stored = db.iterate<Stored>(
    `SELECT ref, trace_id AS traceId, task_ref AS taskRef, task_version AS taskVersion, model, status, score, passed,
       run_seed AS runSeed, epoch, attempted_at AS createdAt, input_tokens AS inputTokens, output_tokens AS outputTokens, traits
     FROM visible_traces WHERE suite = ? ORDER BY ref`,
    suite,
  )
  const byTask = Map.groupBy(stored, ({ taskRef }, done) => {
    if (done % 1000 === 0) reporter?.progress({ label: 'Reading traces', done, total })
    return taskRef
  })
  return (task, revision, hasStatus) =>
    (byTask.get(task.taskRef) ?? []).map((row) => {
      const traits = traitsOf(row.traits)
      const has: Record<ProvenanceField, boolean> = {
        traceId: true,
        createdAt: row.createdAt !== null,
        split: true,
        source: traits.source !== undefined,
        modelVersion: traits.modelVersion !== undefined,
        runSeed: row.runSeed !== null,
        reviewerNote: traits.noted ?? noted.has(row.ref),
        retirementStatus: hasStatus,
      }
      return {
        ref: row.ref,
        traceId: row.traceId,
        task: task.id,
        taskVersion: row.taskVersion,
        model: row.model,
        status: row.status,
        score: row.score,
        passed: row.passed === null ? null : row.passed === 1,
        runSeed: row.runSeed,
        epoch: row.epoch,
        provider: traits.provider ?? null,
        modelVersion: traits.modelVersion ?? null,
        source: traits.source ?? null,
        createdAt: row.createdAt,
        inputTokens: row.inputTokens,
        outputTokens: row.outputTokens,
        synthetic: traits.synthetic ?? false,
        earlier: row.taskVersion < revision,
        cutOff: traits.cutOff ?? false,
        lacks: PROVENANCE_FIELDS.filter((field) => !has[field]),
      }
    })
}

function notedTraces(db: ReadDb): Set<number> {
  const sql = `SELECT trace_ref AS ref FROM current_grades WHERE trim(note) != '' UNION SELECT trace_ref FROM current_notes`
  return new Set(db.all<{ ref: number }>(sql).map(({ ref }) => ref))
}
