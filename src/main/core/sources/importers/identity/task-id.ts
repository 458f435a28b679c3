import { isWrapping, sortedLines } from '#core/benchmark/tasks/answered.ts'
import { findTaskRef, type TaskVersion, versionsOf } from '#core/benchmark/tasks/tasks.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { IncomingTask } from '../importer.ts'
import type { Destination } from './attach-task.ts'
/** Where a harness has given a task's id to another question, that question is a task of its own: ID~DIGEST. */
export function withOwnId(db: ReadDb, task: IncomingTask, to: Destination): IncomingTask {
  const { id, prompt, expectedOutput, numbering } = task
  if (!numbering || prompt === undefined) return task
  const versionsNamed = (name: string): TaskVersion[] => {
    const taskRef = findTaskRef(db, to.suite, name)
    return taskRef === undefined ? [] : versionsOf(db, taskRef)
  }
  const versions = versionsNamed(id)
  const imported = versions.find((each) => each.imported && each.packet.prompt)
  const isSameSetup = (): boolean => imported !== undefined && hasSetup(db, imported.taskRef, numbering.setup)
  const question = sortedLines(prompt)
  const wantsOtherAnswer =
    expectedOutput !== undefined &&
    versions.every(
      (each) =>
        each.imported &&
        each.packet.prompt === prompt &&
        (each.packet.expectedOutput ?? expectedOutput) !== expectedOutput,
    )
  const apart = `${id}~${sha256(wantsOtherAnswer ? `${question}\n${expectedOutput}` : question).slice(0, 8)}`

  if (versionsNamed(apart).length === 0) {
    if (!imported) return task
    const asked = versions.flatMap(({ packet }) => packet.prompt ?? [])
    if (asked.some((each) => sortedLines(each) === question)) {
      if (!wantsOtherAnswer || isSameSetup()) return task
    } else if (!numbering.byPosition && (asked.some((each) => isWrapping(each, prompt)) || isSameSetup()))
      return task
  }
  to.warn(
    `Some samples ask other questions than the suite's tasks with their ids. They are other tasks, with "~" in their ids.`,
  )
  return { ...task, id: apart }
}

function hasSetup(db: ReadDb, taskRef: number, setup: string): boolean {
  const sql =
    'SELECT 1 FROM task_statements WHERE task_ref = ? AND setup = ? AND import_ref NOT IN withdrawn_imports'
  return db.get(sql, taskRef, setup) !== undefined
}
