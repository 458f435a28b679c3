import { keptCount } from '#core/benchmark/traces/counts.ts'
import { traitsReader } from '#core/benchmark/traces/traits.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import { PROVENANCE_FIELDS, type ProvenanceField } from '#shared/model/controls.ts'
import { type CountReason, countOf } from '#shared/model/counting.ts'
import type { StoredRow } from '../analysis/score-rows.ts'
import type { ControlTrace } from './rows.ts'

/** A trace, with what an audit needs beyond the controls. Its `model` is its candidate. */
export interface TraceRow extends ControlTrace {
  ref: number
  taskVersion: number
  passed: boolean | null
  countedAs: CountReason
  provider: string | null
  modelVersion: string | null
  source: string | null
  createdAt: string | null
  inputTokens: number | null
  outputTokens: number | null
  cutOff: boolean
}

type Details = Pick<TraceRow, 'ref' | 'traceId' | 'taskVersion' | 'inputTokens' | 'outputTokens'> & {
  traits: string
}
const NOTED = `SELECT trace_ref AS ref FROM current_grades WHERE trim(note) != '' UNION SELECT trace_ref FROM current_notes`
const SAMPLED = 'SELECT trace_ref AS ref FROM current_grades WHERE sampled = 1'

type Reader = (row: StoredRow, task: string) => TraceRow

/** Reads a suite's traces in one pass, since a task's own lie on as many pages. */
export function traceRowReader(db: ReadDb, suite: string, reporter?: Reporter): Reader {
  const noted = refsOf(db, NOTED)
  const sampled = refsOf(db, SAMPLED)
  const traitsOf = traitsReader()
  const total = keptCount(db, suite)
  const details = new Map<number, Details>()
  for (const each of db.iterate<Details>(
    `SELECT ref, trace_id AS traceId, task_version AS taskVersion, input_tokens AS inputTokens,
       output_tokens AS outputTokens, traits
     FROM visible_traces WHERE suite = ? ORDER BY ref`,
    suite,
  )) {
    if (details.size % 1000 === 0) reporter?.progress({ label: 'Reading traces', done: details.size, total })
    details.set(each.ref, each)
  }
  return (row, task) => {
    const own = details.get(row.ref) as Details
    const traits = traitsOf(own.traits)
    const isOwnRun = row.run !== null
    const has: Partial<Record<ProvenanceField, boolean>> = {
      createdAt: isOwnRun || row.attemptedAt !== null,
      source: isOwnRun || traits.source !== undefined,
      modelVersion: traits.modelVersion !== undefined,
      runSeed: isOwnRun || row.runSeed !== null || row.epoch !== null,
      reviewerNote: traits.noted ?? noted.has(row.ref),
    }
    const { score, passed, countedAs } = countOf(row)
    return {
      ref: row.ref,
      traceId: own.traceId,
      task,
      taskVersion: own.taskVersion,
      model: row.model,
      status: row.status,
      score,
      passed,
      countedAs,
      runSeed: row.runSeed,
      epoch: row.epoch,
      provider: traits.provider ?? null,
      modelVersion: traits.modelVersion ?? null,
      source: traits.source ?? null,
      createdAt: row.attemptedAt,
      inputTokens: own.inputTokens,
      outputTokens: own.outputTokens,
      synthetic: traits.synthetic ?? false,
      earlier: row.earlier,
      cutOff: traits.cutOff ?? false,
      lacks: PROVENANCE_FIELDS.filter((field) => has[field] === false),
      sampled: sampled.has(row.ref) || undefined,
    }
  }
}

function refsOf(db: ReadDb, sql: string): Set<number> {
  return new Set(db.all<{ ref: number }>(sql).map(({ ref }) => ref))
}
