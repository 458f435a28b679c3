import type { ReadDb } from '#core/storage/database/database.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { sealOf } from '../seals/store.ts'
import { requireSuite } from '../tasks/suites.ts'
import { keptCount, modelsOf } from '../traces/counts.ts'

export function summariseSuite(db: ReadDb, id: string): SuiteSummary {
  const { title, version, rubric = {} } = requireSuite(db, id)
  const counts = db.get<Pick<SuiteSummary, 'tasks' | 'holdouts'>>(
    "SELECT count(*) AS tasks, total(split = 'holdout') AS holdouts FROM current_tasks WHERE suite = ?",
    id,
  )
  return {
    id,
    title,
    version,
    rubric,
    seal: sealOf(db, id, version)?.summary ?? null,
    tasks: counts?.tasks ?? 0,
    holdouts: counts?.holdouts ?? 0,
    traces: keptCount(db, id),
    graded: countGraded(db, id),
    models: modelsOf(db, id),
  }
}

function countGraded(db: ReadDb, suite: string): number {
  // The plus keeps SQLite off the suite's index: there are far fewer grades than traces.
  return db.value(
    'SELECT count(*) FROM traces WHERE +suite = ? AND ref IN (SELECT trace_ref FROM current_grades)',
    suite,
  )
}
