import type { TaskVersion } from '#core/benchmark/tasks/tasks.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { SuiteFinding } from '#shared/api/suites.ts'

interface Found {
  accidentalPasses: string[]
  leaks: string[]
}

export type CheckHistory = Record<keyof Found, { removed: number; remaining: number }> & {
  /** The tasks whose solutions were tried. With none, the counts are unknown and not zero. */
  checked: number
}

export const checkFindingsRecord: RecordKind = {
  kind: 'findings',
  table: 'check_findings',
  select:
    'SELECT task_ref AS chain, version, found, created_at AS createdAt FROM check_findings WHERE ref = ?',
  describe: (row) => `what a check found in version ${row.version} of a task`,
}

export function keepFindings(
  tx: WriteDb,
  { taskRef, version }: TaskVersion,
  findings: Omit<SuiteFinding, 'task'>[],
): void {
  const found = JSON.stringify({
    accidentalPasses: findings.flatMap(({ kind, tests = [] }) => (kind === 'accidental-pass' ? tests : [])),
    leaks: findings.flatMap(({ kind, message }) => (kind === 'leak' ? message : [])),
  } satisfies Found)
  const latest = 'SELECT found FROM check_findings WHERE task_ref = ? ORDER BY ref DESC LIMIT 1'
  if (tx.get<{ found: string }>(latest, taskRef)?.found === found) return
  const sql = 'INSERT INTO check_findings (task_ref, version, found, created_at) VALUES (?, ?, ?, ?)'
  record(tx, checkFindingsRecord, tx.run(sql, taskRef, version, found, tx.now))
}

/** Counts what `suite check` once found and no longer finds, and what it found the last time. */
export function checkHistory(db: ReadDb, suite: string): CheckHistory {
  const rows = db.all<{ taskRef: number; found: string }>(
    `SELECT task_ref AS taskRef, found FROM check_findings f JOIN tasks t ON t.ref = f.task_ref
     WHERE t.suite = ? ORDER BY f.ref`,
    suite,
  )
  const tasks = [...Map.groupBy(rows, ({ taskRef }) => taskRef).values()].map((own) =>
    own.map(({ found }): Found => JSON.parse(found)),
  )
  const count = (kind: keyof Found): CheckHistory[typeof kind] => {
    const distinct = (among: (checks: Found[]) => Found[]): number =>
      tasks.reduce((sum, checks) => sum + new Set(among(checks).flatMap((found) => found[kind])).size, 0)
    const remaining = distinct((checks) => checks.slice(-1))
    return { removed: distinct((checks) => checks) - remaining, remaining }
  }
  return { checked: tasks.length, accidentalPasses: count('accidentalPasses'), leaks: count('leaks') }
}
