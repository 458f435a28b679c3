import { TASK_SUMMARY_COLUMNS, withoutSecretTitle } from '#core/benchmark/tasks/tasks.ts'
import { known, meanOrNull } from '#core/lib/statistics/statistics.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { toPage } from '#core/storage/database/paging.ts'
import type { GridCell, GridRow } from '#shared/api/comparisons.ts'
import type { Params } from '#shared/api/index.ts'
import type { Page } from '#shared/api/method.ts'
import { countOf } from '#shared/model/counting.ts'
import type { Candidate } from '#shared/model/leaderboard.ts'
import type { TaskSummary } from '#shared/model/task.ts'
import { readComparison, taskLabels } from './read.ts'
import type { StoredRow } from './score-rows.ts'

/** A narrowed comparison shows its own tasks. The whole suite's also shows those that nobody has attempted. */
export function gridPage(
  db: ReadDb,
  { suite, only, after, limit, plain }: Params<'suites.grid'>,
): Page<GridRow> {
  const later = db.all<TaskSummary & { ref: number }>(
    `SELECT ref, ${TASK_SUMMARY_COLUMNS} FROM current_tasks WHERE suite = ? AND ref > ? ORDER BY ref LIMIT ?`,
    suite,
    after,
    plain ? limit + 1 : -1,
  )
  const read = plain
    ? new Map(later.slice(0, limit).map((task) => [task.ref, task]))
    : taskLabels(db, suite, new Map())
  const { attemptsAt, candidates, tasks, comparison } = readComparison(db, suite, only, read)
  const listed = later.filter(({ ref }) => !comparison.narrowed || tasks.has(ref))
  return toPage(listed.slice(0, limit + 1), limit, ({ ref, ...task }) => {
    const cells = candidates.flatMap((candidate) => {
      const traces = attemptsAt(candidate.model, ref)
      return traces.length > 0 ? cellOf(db, candidate, traces) : []
    })
    return { ...withoutSecretTitle(task), cells }
  })
}

function cellOf(db: ReadDb, { model, name }: Candidate, traces: StoredRow[]): GridCell {
  const counts = traces.map(countOf)
  const scores = known(counts, ({ score }) => score)
  const errors = counts.filter(({ countedAs }) => countedAs === 'fault').length
  const first = traces.reduce((lowest, { ref }) => Math.min(lowest, ref), Infinity)
  return {
    model,
    name,
    traceId: db.value('SELECT trace_id FROM traces WHERE ref = ?', first),
    traces: traces.length,
    passed: counts.filter(({ passed }) => passed).length,
    errors,
    unscored: traces.length - scores.length - errors,
    score: meanOrNull(scores),
  }
}
