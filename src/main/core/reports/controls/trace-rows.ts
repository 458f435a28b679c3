import { keptCount } from '#core/benchmark/traces/counts.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import type { ProvenanceField } from '#shared/model/controls.ts'
import { type CountReason, countOf } from '#shared/model/counting.ts'
import type { StoredRow } from '../analysis/score-rows.ts'
import type { ControlTrace } from './rows.ts'

/** A trace, with what an audit needs beyond the controls. Its `model` is its candidate. */
export interface TraceRow extends ControlTrace {
  ref: number
  traceId: string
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

type Details = Pick<
  TraceRow,
  'ref' | 'traceId' | 'taskVersion' | 'createdAt' | 'inputTokens' | 'outputTokens'
>
const NOTED = `SELECT trace_ref AS ref FROM current_grades WHERE trim(note) != '' UNION SELECT trace_ref FROM current_notes`
const SAMPLED = 'SELECT trace_ref AS ref FROM current_grades WHERE sampled = 1'

export function controlTraceReader(
  db: ReadDb,
): (row: StoredRow, task: string) => ControlTrace & { ref: number } {
  const noted = refsOf(db, NOTED)
  const sampled = refsOf(db, SAMPLED)
  return (row, task) => {
    const { ref, traits } = row
    const isOwnRun = row.run !== null
    const lacks: ProvenanceField[] = []
    if (!isOwnRun && row.attemptedAt === null) lacks.push('createdAt')
    if (!isOwnRun && traits.source === undefined) lacks.push('source')
    if (traits.modelVersion === undefined) lacks.push('modelVersion')
    if (!isOwnRun && row.runSeed === null && row.epoch === null) lacks.push('runSeed')
    if (!traits.noted && !noted.has(ref)) lacks.push('reviewerNote')
    return {
      ref,
      task,
      model: row.model,
      status: row.status,
      score: countOf(row).score,
      runSeed: row.runSeed,
      epoch: row.epoch,
      synthetic: traits.synthetic ?? false,
      earlier: row.earlier,
      lacks,
      sampled: sampled.has(ref) || undefined,
    }
  }
}

/** Reads a suite's traces in one pass, since a task's own lie on as many pages. */
export function traceRowReader(
  db: ReadDb,
  suite: string,
  reporter: Reporter,
): (row: StoredRow, task: string) => TraceRow {
  const controlTraceOf = controlTraceReader(db)
  const total = keptCount(db, suite)
  const details = new Map<number, Details>()
  for (const each of db.iterate<Details>(
    `SELECT ref, trace_id AS traceId, task_version AS taskVersion, attempted_at AS createdAt, input_tokens AS inputTokens,
       output_tokens AS outputTokens
     FROM visible_traces WHERE suite = ? ORDER BY ref`,
    suite,
  )) {
    if (details.size % 1000 === 0) reporter.progress({ label: 'Reading traces', done: details.size, total })
    details.set(each.ref, each)
  }
  return (row, task) => {
    const { passed, countedAs } = countOf(row)
    const { provider = null, modelVersion = null, source = null, cutOff = false } = row.traits
    return Object.assign(controlTraceOf(row, task), details.get(row.ref) as Details, {
      passed,
      countedAs,
      provider,
      modelVersion,
      source,
      cutOff,
    })
  }
}

function refsOf(db: ReadDb, sql: string): Set<number> {
  return new Set(db.all<{ ref: number }>(sql).map(({ ref }) => ref))
}
