import type { ReadDb } from '#core/storage/database/database.ts'
import { toPage } from '#core/storage/database/paging.ts'
import type { Page } from '#shared/api/method.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { type Countable, countOf } from '#shared/model/counting.ts'
import type { TraceResult, TraceSummary } from '#shared/model/trace.ts'
import { type Answering, againstTaskReader } from './against-task.ts'
import { countByTask, keptCount } from './counts.ts'
import { FINDING } from './findings.ts'
import { OPINIONS, readOpinions } from './reviews.ts'
import { AWAITS_REVIEW } from './scans.ts'

interface Row
  extends Omit<
      TraceSummary,
      'passed' | 'hasPatch' | 'hasDraft' | 'scoreRange' | 'outcome' | 'counted' | 'passedChecks' | 'earlier'
    >,
    Answering {
  ref: number
  passed: number | null
  hasPatch: number
  hasDraft: number
  scoreLow: number | null
  scoreHigh: number | null
  traits: string
  opinions: string
  finding: Countable['finding']
}

const FROM = 'FROM visible_traces t CROSS JOIN current_tasks k ON k.ref = t.task_ref'

const SELECT = `
  SELECT t.ref, t.trace_id AS traceId, k.id AS task, t.model, k.split, t.run_seed AS runSeed, t.epoch, t.status,
    t.passed, t.score, t.score_low AS scoreLow, t.score_high AS scoreHigh, t.latency_ms AS latencyMs,
    t.cost_usd AS costUsd, t.input_tokens AS inputTokens, t.output_tokens AS outputTokens,
    t.tool_calls AS toolCalls, t.images, t.has_patch AS hasPatch,
    t.task_ref AS taskRef, t.task_version AS taskVersion, t.traits, ${OPINIONS} AS opinions, ${FINDING} AS finding,
    EXISTS (SELECT 1 FROM drafts WHERE trace_ref = t.ref) AS hasDraft
  ${FROM}`

// The clauses that repeat another are there to match a partial index.
const RESULTS: Record<TraceResult, string> = {
  passed: "t.result = 'passed'",
  'not-passed': "t.result = 'not-passed'",
  unscored: "t.result = 'unscored'",
  error: "t.result = 'error' AND t.status = 'error' AND t.status != 'completed'",
}

const LABELS = ['domain', 'category', 'difficulty'] as const

/** Built from fixed fragments; the user's values only ever travel as named parameters. */
function where(filter: TraceFilter): string {
  // A plus keeps SQLite off an index, where a task's traces or the graded ones are fewer.
  const plus = filter.task || filter.graded ? '+' : ''
  return [
    `${plus}t.suite = @suite`,
    filter.model && 't.model = @model',
    filter.task && 't.task_ref = (SELECT ref FROM tasks WHERE suite = @suite AND id = @task)',
    filter.status &&
      (filter.status === 'completed'
        ? "t.status = 'completed'"
        : `t.status = @status AND t.status != 'completed'`),
    filter.split && 'k.split = @split',
    filter.result && RESULTS[filter.result],
    filter.passedBy &&
      "+t.task_ref IN (SELECT task_ref FROM visible_traces WHERE suite = @suite AND model = @passedBy AND result = 'passed')",
    filter.outscoredBy &&
      filter.model &&
      `+t.task_ref IN (SELECT task_ref FROM (
         SELECT task_ref, model, iif(ref IN (SELECT trace_ref FROM current_grades WHERE outcome = 'rejected'), 0,
           coalesce(score, 100 * passed, 0)) AS points
         FROM visible_traces WHERE suite = @suite AND model IN (@model, @outscoredBy) AND result IN ('passed', 'not-passed'))
       GROUP BY task_ref HAVING avg(points) FILTER (WHERE model = @outscoredBy) > avg(points) FILTER (WHERE model = @model) + 1e-9)`,
    filter.finding &&
      "t.ref IN (SELECT trace_ref FROM standing_findings WHERE kind = @finding AND state != 'dismissed')",
    filter.sampledFor &&
      `t.ref IN (SELECT trace_ref FROM scans s WHERE kind = @sampledFor AND ${AWAITS_REVIEW})`,
    filter.failureReason &&
      "t.ref IN (SELECT trace_ref FROM current_grades WHERE detail ->> 'failureReason' = @failureReason)",
    filter.outcome && 't.ref IN (SELECT trace_ref FROM current_grades WHERE outcome = @outcome)',
    ...LABELS.map((name) => filter[name] && `k.${name} = @${name}`),
    filter.graded && 't.ref IN (SELECT trace_ref FROM grades)',
    filter.graded !== undefined &&
      `${filter.graded ? '' : 'NOT'} EXISTS (SELECT 1 FROM current_grades WHERE trace_ref = t.ref)`,
    filter.text &&
      "instr(lower(concat_ws(' ', k.id, iif(k.split = 'public', k.title, NULL), t.model, t.trace_id)), lower(@text)) > 0",
  ]
    .filter(Boolean)
    .join(' AND ')
}

/** Whether no index or count answers the filter, so that it may have to visit every trace. */
export function scans(filter: TraceFilter): boolean {
  return (
    !filter.task &&
    Boolean(
      filter.text ||
        filter.split ||
        filter.passedBy ||
        filter.outscoredBy ||
        filter.finding ||
        filter.sampledFor ||
        filter.failureReason ||
        filter.outcome ||
        LABELS.some((name) => filter[name]),
    )
  )
}

/** It looks no further than the ref `until`. */
export function listTraces(
  db: ReadDb,
  suite: string,
  filter: TraceFilter,
  after: number,
  limit: number,
  until?: number,
): Page<TraceSummary> {
  if (keptCount(db, suite, filter) === 0) return { items: [], next: null }
  // A range with two ends would make SQLite prefer the suite's index to the model's.
  const end = until === undefined ? '' : 'AND t.ref <= @until'
  const sql = `${SELECT} WHERE ${where(filter)} AND t.ref > @after ${end} ORDER BY t.ref LIMIT @limit + 1`
  return toPage(db.all<Row>(sql, { ...filter, suite, after, limit, until }), limit, summariser(db))
}

export function countTraces(db: ReadDb, suite: string, filter: TraceFilter): number {
  if (!filter.task && !scans(filter) && !filter.graded) {
    const graded = filter.graded === false ? countTraces(db, suite, { ...filter, graded: true }) : 0
    return keptCount(db, suite, filter) - graded
  }
  return (
    countByTask(db, suite, filter) ??
    db.value<number>(`SELECT count(*) ${FROM} WHERE ${where(filter)}`, { ...filter, suite })
  )
}

export function matchingRefs(db: ReadDb, suite: string, filter: TraceFilter): number[] {
  return db
    .all<{ ref: number }>(`SELECT t.ref ${FROM} WHERE ${where(filter)} ORDER BY t.ref`, { ...filter, suite })
    .map((row) => row.ref)
}

export function neighboursOf(
  db: ReadDb,
  suite: string,
  filter: TraceFilter,
  traceId: string,
): { previous: string | null; next: string | null } {
  const params = { ...filter, suite, ref: requireTrace(db, traceId).ref }
  const nearest = (side: string): string | null =>
    db.get<{ id: string }>(
      `SELECT t.trace_id AS id ${FROM} WHERE ${where(filter)} AND ${side} LIMIT 1`,
      params,
    )?.id ?? null
  return {
    previous: nearest('t.ref < @ref ORDER BY t.ref DESC'),
    next: nearest('t.ref > @ref ORDER BY t.ref'),
  }
}

export interface TraceKey {
  ref: number
  suite: string
  taskRef: number
  taskVersion: number
}

export function requireTrace(db: ReadDb, traceId: string): TraceKey {
  const sql =
    'SELECT ref, suite, task_ref AS taskRef, task_version AS taskVersion FROM visible_traces WHERE trace_id = ?'
  const key = db.get<TraceKey>(sql, traceId)
  if (!key) throw new HoldfastError('not-found', `There is no trace "${traceId}" in this vault.`)
  return key
}

export function summaryOf(db: ReadDb, traceRef: number): TraceSummary {
  return summariser(db)(db.get<Row>(`${SELECT} WHERE t.ref = ?`, traceRef) as Row)
}

/** By their refs. */
export function summariesOf(db: ReadDb, refs: number[]): Map<number, TraceSummary> {
  const summarise = summariser(db)
  const rows = db.all<Row>(`${SELECT} WHERE t.ref IN (SELECT value FROM json_each(?))`, JSON.stringify(refs))
  return new Map(rows.map((row) => [row.ref, summarise(row)]))
}

function summariser(db: ReadDb): (row: Row) => TraceSummary {
  const againstTask = againstTaskReader(db)
  return ({
    ref: _,
    scoreLow,
    scoreHigh,
    taskRef,
    taskVersion,
    traits,
    opinions,
    finding,
    hasDraft,
    ...row
  }) => {
    const { earlier, stale, offPin } = againstTask(
      { taskRef, taskVersion, model: row.model },
      JSON.parse(traits),
    )
    const { review, outcome } = readOpinions(opinions)
    const passed = row.passed === null ? null : row.passed === 1
    const counted = countOf({ ...row, passed, pending: stale || scoreHigh !== null, offPin, review, finding })
    return {
      ...row,
      passed: passed && counted.passed,
      hasPatch: row.hasPatch === 1,
      scoreRange: scoreLow === null || scoreHigh === null ? null : [scoreLow, scoreHigh],
      outcome,
      passedChecks: passed,
      counted,
      earlier,
      ...(hasDraft === 1 && { hasDraft: true }),
    }
  }
}
