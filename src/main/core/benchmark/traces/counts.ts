import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { TraceFilter } from '#shared/api/traces.ts'

// Triggers keep `trace_counts` and `task_summaries` in step with the traces, so that no count visits them.

/** How many visible traces have the filter's model, status and result. It looks at no other field. */
export function keptCount(db: ReadDb, suite: string, { model, status, result }: TraceFilter = {}): number {
  return db.value<number>(
    `SELECT total(traces) FROM trace_counts WHERE pending_ref = 0 AND suite = @suite
       AND model = coalesce(@model, model) AND status = coalesce(@status, status) AND result = coalesce(@result, result)`,
    { suite, model: model ?? null, status: status ?? null, result: result ?? null },
  )
}

export function modelsOf(db: ReadDb, suite: string): string[] {
  return db
    .all<{ model: string }>(
      "SELECT DISTINCT model FROM trace_counts WHERE pending_ref = 0 AND suite = ? AND model != x'' ORDER BY model",
      suite,
    )
    .map((row) => row.model)
}

const OF_TASKS = ['split', 'domain', 'category', 'difficulty'] as const
const WORDED_ID = "(trace_id NOT GLOB '[rt]-*' OR trace_id GLOB '??*[^0-9a-f-]*')"

/** How many traces a filter keeps, if it asks only about their tasks. */
export function countByTask(db: ReadDb, suite: string, filter: TraceFilter): number | undefined {
  const { text } = filter
  const asksMore = Object.entries(filter).some(
    ([name, value]) => value !== undefined && ![...OF_TASKS, 'text'].includes(name),
  )
  if (asksMore || db.get('SELECT 1 FROM pending_imports')) return undefined
  // With a space, it may run from one name into the next.
  if (text && (text.includes(' ') || isInModelOrId(db, suite, text))) return undefined
  const conditions = [
    ...OF_TASKS.map((name) => filter[name] && `${name} = @${name}`),
    text && '(instr(id, lower(@text)) OR instr(title, lower(@text)))',
  ]
  return db.value(
    `SELECT total(traces) FROM task_summaries WHERE ${['suite = @suite AND split NOT NULL', ...conditions].filter(Boolean).join(' AND ')}`,
    { ...filter, suite },
  )
}

function isInModelOrId(db: ReadDb, suite: string, text: string): boolean {
  const sql = `SELECT 1 FROM trace_counts WHERE pending_ref = 0 AND suite = @suite AND instr(lower(model), lower(@text))
    UNION ALL SELECT 1 FROM traces INDEXED BY traces_with_worded_id
      WHERE suite = @suite AND ${WORDED_ID} AND instr(lower(trace_id), lower(@text))`
  return /^[rt]?[0-9a-f-]*$/i.test(text) || db.get(sql, { suite, text }) !== undefined
}

const FRESH_COUNTS = {
  trace_counts: `SELECT coalesce((SELECT ref FROM pending_imports WHERE ref = import_ref), 0), suite, coalesce(model, x''),
      status, result, count(*) FROM traces GROUP BY 1, 2, 3, 4, 5`,
  task_summaries: `SELECT suite, k.ref, (SELECT count(*) FROM traces WHERE task_ref = k.ref AND suite != ''), lower(id), split,
      iif(split = 'public', lower(title), NULL), domain, category, difficulty
    FROM tasks k LEFT JOIN task_versions v ON v.task_ref = k.ref
      AND version = (SELECT max(version) FROM task_versions WHERE task_ref = k.ref AND NOT withdrawn)
    WHERE suite != ''`,
}

/** The suites whose kept counts differ from their traces. */
export function suitesWithWrongCounts(db: ReadDb): string[] {
  return Object.entries(FRESH_COUNTS).flatMap(([table, fresh]) =>
    db
      .all<{ suite: string }>(
        `WITH fresh AS MATERIALIZED (${fresh})
         SELECT suite FROM (SELECT * FROM ${table} EXCEPT SELECT * FROM fresh)
         UNION SELECT suite FROM (SELECT * FROM fresh EXCEPT SELECT * FROM ${table})`,
      )
      .map(({ suite }) => suite),
  )
}

export function countAgain(tx: WriteDb): void {
  tx.exec(`DELETE FROM trace_counts; INSERT INTO trace_counts ${FRESH_COUNTS.trace_counts};
    DELETE FROM task_summaries; INSERT INTO task_summaries ${FRESH_COUNTS.task_summaries}`)
}
