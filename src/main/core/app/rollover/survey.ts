import { taskHistory } from '#core/benchmark/tasks/answered.ts'
import { taskStates } from '#core/benchmark/tasks/states.ts'
import { controlsOf } from '#core/reports/controls/read.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Retirement, RetirementCandidate, RolloverPlan } from '#shared/api/rollover.ts'
import { isCounted } from '#shared/model/task.ts'
import { counted, listed } from '#shared/text/display.ts'
import { replacementOf } from './changes.ts'

/** Why the retirement control proposes each task. */
export function proposalsOf(db: ReadDb, suite: string, job: Job): Map<string, string[]> {
  const control = controlsOf(db, suite, {}, job.clock(), job).controls.find(
    ({ name }) => name === 'retirement',
  )
  const causes = (control?.culprits ?? []).flatMap(({ what, ids }) => ids.map((id) => ({ id, what })))
  return new Map(
    [...Map.groupBy(causes, ({ id }) => id)].map(([id, own]) => [id, own.map(({ what }) => what)]),
  )
}

export function candidatesOf(
  db: ReadDb,
  suite: string,
  proposals: Map<string, string[]>,
): Pick<RolloverPlan, 'candidates' | 'active'> {
  const standings = taskStates(db, suite)
  const candidates = standings.flatMap(({ id: task, split, retired, replaced }): RetirementCandidate[] => {
    const replacement = replaced ? replacementOf(standings, task) : null
    const causes = retired
      ? split === 'holdout'
        ? ['Retired, and still a holdout']
        : []
      : [...(proposals.get(task) ?? []), ...(replacement ? [`${replacement} replaces it`] : [])]
    return causes.length > 0 ? [{ task, split, retired, causes, replacement }] : []
  })
  const sealed = new Set(
    db
      .all<{ ref: number }>(
        'SELECT task_ref AS ref FROM sealed_tasks WHERE seal_ref = (SELECT max(ref) FROM seals WHERE suite = ?)',
        suite,
      )
      .map(({ ref }) => ref),
  )
  const active = standings
    .filter(({ retired }) => !retired)
    .map(({ id: task, split, taskRef }) => ({ task, split, isNew: sealed.size > 0 && !sealed.has(taskRef) }))
  return { candidates, active: active.reverse() }
}

export function undecidedWarnings(candidates: RetirementCandidate[], retired: Retirement[]): string[] {
  const left = candidates.filter((each) => !each.retired && retired.every(({ task }) => task !== each.task))
  return left.length > 0
    ? [
        `Proposed for retirement, but staying: ${listed(left.map(({ task }) => task))}. Once sealed, a task can't retire until the next version.`,
      ]
    : []
}

export function keptOf(db: ReadDb, suite: string): { kept: RolloverPlan['kept']; warnings: string[] } {
  const tasks = new Map(
    taskStates(db, suite)
      .filter(isCounted)
      .map((task) => [task.taskRef, task]),
  )
  const groups = db
    .all<{ taskRef: number; version: number; traces: number; graded: number }>(
      `SELECT task_ref AS taskRef, task_version AS version, count(*) AS traces,
         sum(EXISTS (SELECT 1 FROM current_grades WHERE trace_ref = t.ref)) AS graded
       FROM visible_traces t WHERE suite = ? GROUP BY task_ref, task_version`,
      suite,
    )
    .filter(({ taskRef }) => tasks.has(taskRef))
  const { stale = [], standing = [] } = Object.groupBy(groups, ({ taskRef, version }) =>
    version < Number(tasks.get(taskRef)?.version) && taskHistory(db, taskRef).earlier.has(version)
      ? 'stale'
      : 'standing',
  )
  const total = (rows: typeof groups, field: 'traces' | 'graded'): number =>
    rows.reduce((sum, row) => sum + row[field], 0)
  const revised = [...new Set(stale.map(({ taskRef }) => String(tasks.get(taskRef)?.id)))]
  return {
    kept: { tasks: tasks.size, traces: total(standing, 'traces'), graded: total(standing, 'graded') },
    warnings:
      revised.length > 0
        ? [
            `Revised, and so due to run again: ${listed(revised)}. ${counted(total(stale, 'traces'), 'earlier trace')} will be in no figure.`,
          ]
        : [],
  }
}
