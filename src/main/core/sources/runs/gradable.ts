import { isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { packetOf } from '#core/benchmark/tasks/tasks.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Problem } from '#shared/api/problem.ts'
import { counted } from '#shared/text/display.ts'
import { gradingObstacle } from '../coding/grade-candidate.ts'
import { loadCodingTask } from '../coding/loaded-task.ts'
import { onEveryCore, type SandboxContext } from '../coding/sandbox-context.ts'
import { refuseObstacles } from './obstacles.ts'
import { cellAt, type Plan, plannedCells } from './plan.ts'

const TASKS_NAMED = 5

/** Tries the tests of each coding task that the run has still to attempt, before anything is spent on it. */
export async function refuseUngradable(
  job: Job,
  sandboxed: SandboxContext,
  run: number,
  plan: Plan,
): Promise<void> {
  const { db } = sandboxed
  const made = new Set(
    db.all<{ cell: number }>('SELECT cell FROM run_cells WHERE run_ref = ?', run).map(({ cell }) => cell),
  )
  const tasks = [
    ...new Set(
      plannedCells(plan)
        .filter((cell) => !made.has(cell))
        .map((cell) => cellAt(plan, cell).task),
    ),
  ]
  let done = 0
  const obstacles = await onEveryCore(tasks, async ({ id, taskRef, version }): Promise<Problem[]> => {
    job.progress({ label: 'Checking that the tasks can be graded', done: done++, total: tasks.length })
    const packet = packetOf(db, taskRef, version)
    const obstacle =
      isCoding(packet) && (await gradingObstacle(sandboxed, loadCodingTask(db, packet)).catch(asObstacle))
    return obstacle ? [{ message: `${id} can't be graded here: ${obstacle}` }] : []
  })
  const found = obstacles.flat()
  if (found.length === 0) return
  const more =
    found.length > TASKS_NAMED ? `Nor can ${counted(found.length - TASKS_NAMED, 'other task')}. ` : ''
  refuseObstacles([...found.slice(0, TASKS_NAMED), { message: `${more}Check the tasks to see why.` }])
}

function asObstacle(error: unknown): string {
  if (error instanceof SandboxFault) return error.message
  throw error
}
