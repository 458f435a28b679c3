import { recordExposure } from '#core/benchmark/holdouts/exposures.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { type CurrentTask, currentTasks, requireTask } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { onEveryCore, type SandboxContext, withSandboxContext } from '../coding/sandbox-context.ts'

export function chosenTasks(db: ReadDb, suite: string, ids: string[] | undefined): CurrentTask[] {
  const { id } = requireSuite(db, suite)
  return ids ? [...new Set(ids)].map((task) => requireTask(db, id, task)) : currentTasks(db, id)
}

/** The tasks that have solutions or sample answers for a verifier or a grader-replicator to try. */
export function triableTasks(db: ReadDb, suite: string, ids: string[] | undefined): CurrentTask[] {
  const tasks = chosenTasks(db, suite, ids).filter(({ packet }) => packet.coding ?? packet.samples?.length)
  if (tasks.length > 0) return tasks
  throw new HoldfastError('bad-input', 'None of these tasks has solutions or sample answers to try.')
}

/** Works through tasks on every core, with progress. It opens a sandbox only if one of them is a coding task. */
export function forEachTask<Result>(
  job: Job,
  { suite, label }: { suite: string; label: string },
  tasks: CurrentTask[],
  work: (sandboxed: SandboxContext, task: CurrentTask) => Promise<Result>,
): Promise<Result[]> {
  let done = 0
  return withSandboxContext(
    job,
    suite,
    tasks.map(({ packet }) => packet),
    (sandboxed) =>
      onEveryCore(tasks, async (task) => {
        job.progress({ label, done, total: tasks.length })
        const result = await work(sandboxed, task)
        done += 1
        return result
      }),
  )
}

/** Records an exposure, because a report that names a holdout's tests shows part of it. */
export function noteNamedTests(tx: WriteDb, task: CurrentTask): void {
  if (task.packet.split === 'holdout')
    recordExposure(tx, task, {
      kind: 'reveal',
      recipient: readOwner(tx).name,
      reason: 'Its tests were named in a report',
    })
}
