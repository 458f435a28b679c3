import type { ReadDb } from '#core/storage/database/database.ts'
/** A row without an id, as far as comparing files needs it. */
export interface ComparedRow {
  task: string
  model: string | null
  /** Its seed, epoch, time and model version. Rows that differ in one of these are plainly separate attempts. */
  trial: (string | number | null)[]
  digest: string
  source: string | null
  where: string
}

export interface EarlierRow extends ComparedRow {
  trace: number
  part: number
  /** False once a correction has taken its place. */
  counts: boolean
}

export interface EarlierFile {
  /** The number by which the user knows its import. */
  batch: number
  path: string
  /** `broughtBy` is the path of the first file that held the row. */
  rows: (EarlierRow & { broughtBy: string })[]
}

type StoredRow = Omit<EarlierRow, 'trial' | 'counts'> & {
  importRef: number
  owner: number
  trial: string
  counts: number
}

export function pathsImported(db: ReadDb, suite: string, formats: string[]): string[] {
  return [...importsOf(db, suite, formats).values()].map(({ path }) => path)
}

/** The suite's files of these formats, newest first, with those of their rows at `tasks` that are `wanted`. */
export function earlierFiles(
  db: ReadDb,
  suite: string,
  formats: string[],
  tasks: Iterable<string>,
  wanted: (row: ComparedRow) => boolean,
): EarlierFile[] {
  const files = importsOf(db, suite, formats)
  const columns = `k.id AS task, t.model, t.ref AS trace, p.ref AS part, p.digest, p.import_ref AS owner,
    json_array(t.run_seed, t.epoch, t.attempted_at, t.traits ->> 'modelVersion') AS trial,
    t.suite != '' AND NOT EXISTS (SELECT 1 FROM visible_parts WHERE trace_ref = t.ref AND slot = 'attempt' AND ref > p.ref) AS counts`
  const tables = `tasks k JOIN traces t ON t.task_ref = k.ref JOIN parts p ON p.trace_ref = t.ref AND p.slot = 'attempt'`
  const sql = `SELECT ${columns}, p.import_ref AS importRef, p.source, p.origin ->> 'where' AS "where" FROM ${tables}
      WHERE k.suite = @suite AND k.id = @task
    UNION ALL SELECT ${columns}, h.import_ref, h.source, h.origin ->> 'where' FROM ${tables} JOIN held_parts h ON h.part_ref = p.ref
      WHERE k.suite = @suite AND k.id = @task`

  for (const task of tasks) {
    const seen = new Set<string>()
    for (const { importRef, owner, ...stored } of db.iterate<StoredRow>(sql, { suite, task })) {
      const row = {
        ...stored,
        trial: JSON.parse(stored.trial),
        counts: stored.counts === 1,
        broughtBy: files.get(owner)?.path ?? '',
      }
      const key = `${importRef} ${row.trace}`
      if (!seen.has(key) && wanted(row)) files.get(importRef)?.rows.push(row)
      seen.add(key)
    }
  }
  return [...files.values()].filter(({ rows }) => rows.length > 0)
}

function importsOf(db: ReadDb, suite: string, formats: string[]): Map<number, EarlierFile> {
  const rows = db.all<{ ref: number; batch: number; path: string }>(
    `SELECT ref, batch, file AS path FROM imports
     WHERE suite = ? AND format IN (SELECT value FROM json_each(?)) AND ref NOT IN withdrawn_imports ORDER BY ref DESC`,
    suite,
    JSON.stringify(formats),
  )
  return new Map(rows.map(({ ref, ...file }) => [ref, { ...file, rows: [] }]))
}
