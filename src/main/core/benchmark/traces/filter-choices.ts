import type { ReadDb } from '#core/storage/database/database.ts'
import type { Output } from '#shared/api/index.ts'
export function filterChoices(db: ReadDb, suite: string): Output<'traces.choices'> {
  const distinct = (column: string, from: string): string[] =>
    db
      .all<{ value: string }>(
        `SELECT DISTINCT ${column} AS value FROM ${from} suite = ? AND value NOT NULL ORDER BY 1 LIMIT 200`,
        suite,
      )
      .map(({ value }) => value)
  const ofTraces = (table: string): string => `${table} x CROSS JOIN traces t ON t.ref = x.trace_ref WHERE`
  return {
    domain: distinct('domain', 'current_tasks WHERE'),
    difficulty: distinct('difficulty', 'current_tasks WHERE'),
    failureReason: distinct("detail ->> 'failureReason'", ofTraces('current_grades')),
    finding: distinct('kind', ofTraces('findings')),
  }
}
