import type { ReadDb } from '#core/storage/database/database.ts'
import type { TraceFilter } from '#shared/api/traces.ts'

// Triggers keep `trace_counts` in step with the traces, so these cost the same at any size.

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
