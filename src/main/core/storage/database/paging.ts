import type { Page } from '#shared/api/method.ts'

/** Turns rows fetched with `LIMIT limit + 1` into a page; the extra row only shows that more follow. */
export function toPage<Row extends { ref: number }, Item>(
  rows: Row[],
  limit: number,
  toItem: (row: Row) => Item,
): Page<Item> {
  const kept = rows.slice(0, limit)
  return { items: kept.map(toItem), next: rows.length > limit ? (kept.at(-1)?.ref ?? null) : null }
}
