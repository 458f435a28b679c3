import { addTasks } from '#core/benchmark/suites/add-suite.ts'
import { readTask } from '#core/benchmark/suites/folder/read-folder.ts'
import { refuseMistakes, toMistake } from '#core/benchmark/suites/mistakes.ts'
import type { WrittenTask } from '#core/benchmark/suites/revise.ts'
import { findSuite } from '#core/benchmark/tasks/suites.ts'
import { findTask } from '#core/benchmark/tasks/tasks.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { TaskListAdded } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { distinctProblems, type Problem } from '#shared/api/problem.ts'
import type { Mistake } from '#shared/api/tasks.ts'
import { draftRows } from '../from-git/swe-bench-rows.ts'
import { afterRevising } from '../revisions/revise.ts'
import type { ListedTask } from './listed-task.ts'
import { readList } from './read-list.ts'

/** Adds or updates tasks from a list, wholly or not at all. */
export async function addTaskList(job: Job, options: Params<'imports.tasks'>): Promise<TaskListAdded> {
  const { db } = job.vault
  const file = resolvePath(options.path)
  const id = options.suite
  const suite = findSuite(db, id) ?? { id, title: id, version: '1' }
  const mistakes: Mistake[] = []
  const warnings: (string | Problem)[] = []
  const mistake = (where: string, { message, remedy }: Problem): void =>
    void mistakes.push({ file: `${file}, ${where}`, field: '', message, remedy })
  const {
    format,
    tasks: listed,
    instances = [],
  } = await readList({
    file,
    options,
    mistake,
    warn: (warning) => warnings.push(warning),
  }).catch((error: unknown) => {
    if (!(error instanceof BadInput)) throw error
    mistake(error.where?.replace(/^\d+$/, 'line $&') ?? 'whole file', error)
    return { format: 'table' as const, tasks: [] as ListedTask[], instances: [] }
  })
  if (instances.length > 0) {
    refuseMistakes(mistakes)
    const { warnings: left, ...counts } = await draftRows(job, instances, options)
    return {
      suite: id,
      version: suite.version,
      ...counts,
      changed: 0,
      format: 'swe-bench',
      notCarried: [],
      warnings: distinctProblems(left),
    }
  }
  const tasks = new Map<string, WrittenTask>()
  for (const [done, { where, fields }] of listed.entries()) {
    job.progress({ label: 'Reading tasks', done, total: listed.length })
    // A list that states no split leaves a task's as it is.
    const value = JSON.parse(
      JSON.stringify({ ...fields, split: fields.split ?? findTask(db, id, String(fields.id))?.packet.split }),
    )
    const { task, flaws } = readTask(
      { file, value, lineOf: () => 0 },
      { suiteFolder: file, base: file, ownsBase: false },
      suite.rubric ?? {},
    )
    mistakes.push(...flaws.map((flaw) => ({ file: `${file}, ${where}`, ...toMistake(flaw) })))
    if (task && tasks.has(task.id)) mistake(where, { message: `It repeats the task ${task.id}.` })
    if (task) tasks.set(task.id, task)
  }
  if (listed.length + mistakes.length === 0) mistake('whole file', { message: 'It has no tasks.' })
  refuseMistakes(mistakes)
  const added = addTasks(db, suite, [...tasks.values()])
  const notCarried = listed.flatMap(({ fields, notCarried: own }) =>
    own.map((each) => ({ task: String(fields.id), ...each })),
  )
  return {
    ...added,
    format,
    notCarried,
    warnings: distinctProblems([...warnings, ...added.warnings, ...(await afterRevising(job, added))]),
  }
}
