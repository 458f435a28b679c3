import { decisionsOf } from '#core/benchmark/suites/decisions.ts'
import { revisionsOf } from '#core/benchmark/tasks/revisions.ts'
import { type CurrentTask, currentTasks, requireTask } from '#core/benchmark/tasks/tasks.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import type {
  AuditFinding,
  RankedTrace,
  RevisionComparison,
  TaskAudit,
  TaskAuditDetail,
} from '#shared/model/audit.ts'
import { tally } from '#shared/model/ledger.ts'
import type { TraceRow } from '../controls/trace-rows.ts'
import { type AuditScope, auditTask, currentTraces, readScope, type Unmasked } from './audit-task.ts'
import { compareRevision, strongModels } from './compare.ts'
import { labelsOutOfOrder, providerErrors } from './findings.ts'

export function auditSuite(
  job: Job,
  { suite }: Params<'audit.suite'>,
): { tasks: Unmasked<TaskAudit>[]; findings: AuditFinding[] } {
  return job.vault.db.snapshot((db) => {
    const scope = readScope(db, suite, job)
    const tasks = currentTasks(db, suite)
    const inUse = tasks
      .filter(({ taskRef }) => !scope.uncounted.has(taskRef))
      .map(({ id, packet }) => ({ ...packet, traces: currentTraces(scope.byTask.get(id) ?? []) }))
    return {
      tasks: tasks.map((task, done) => {
        job.progress({ label: 'Auditing tasks', done, total: tasks.length })
        return auditTask(db, scope, task)
      }),
      findings: [...labelsOutOfOrder(inUse), ...providerErrors(inUse.flatMap(({ traces }) => traces))],
    }
  })
}

export function auditOneTask(job: Job, { suite, task }: Params<'audit.task'>): Unmasked<TaskAuditDetail> {
  return job.vault.db.snapshot((db) => detailOf(db, readScope(db, suite, job), requireTask(db, suite, task)))
}

export function detailOf(db: ReadDb, scope: AuditScope, task: CurrentTask): Unmasked<TaskAuditDetail> {
  const traces = scope.byTask.get(task.id) ?? []
  return {
    ...auditTask(db, scope, task),
    traces: ranked(traces),
    decisions: decisionsOf(db, task.taskRef),
    revision: comparisonOf(db, scope, task, traces),
  }
}

function ranked(traces: TraceRow[]): RankedTrace[] {
  let rank = 0
  return traces
    .map((trace) => (trace.earlier ? { ...trace, score: null, passed: null } : trace))
    .sort((a, b) => (b.score ?? -1) - (a.score ?? -1))
    .map(({ traceId, model, status, score, passed, runSeed, taskVersion, earlier }, index, sorted) => {
      if (score !== sorted[index - 1]?.score) rank = index + 1
      return {
        rank: score === null ? null : rank,
        traceId,
        model,
        status,
        score,
        passed,
        runSeed,
        taskVersion,
        ...(earlier && { earlier }),
      }
    })
}

function comparisonOf(
  db: ReadDb,
  scope: AuditScope,
  { taskRef }: CurrentTask,
  traces: TraceRow[],
): RevisionComparison | null {
  const [version, previous = 1] = revisionsOf(db, taskRef)
  if (version === undefined) return null
  const real = traces.filter(({ synthetic, status }) => !synthetic && status !== 'error')
  const before = real
    .filter(({ taskVersion }) => previous <= taskVersion && taskVersion < version)
    .map((trace) => ({ ...trace, score: scoreBefore(db, trace, version) }))
  const after = real.filter(({ taskVersion }) => taskVersion >= version)
  return compareRevision(version, before, after, strongModels(scope.realRanking))
}

/** An old trace may have been scored again with the revised checks, and "before" means the old ones. */
function scoreBefore(db: ReadDb, { ref, score }: TraceRow, revision: number): number | null {
  const ledgers = partsOf(db, ref).flatMap(({ part }) => part.ledger ?? [])
  const old = ledgers.filter(({ scoredWith }) => (scoredWith?.taskVersion ?? 0) < revision)
  if (old.length === ledgers.length) return score
  const last = old.at(-1)
  return last ? tally(last).score : null
}
