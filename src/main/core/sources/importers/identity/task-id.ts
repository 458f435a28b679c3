import { findTaskRef, type TaskVersion, versionsOf } from '#core/benchmark/tasks/tasks.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { IncomingTask } from '../importer.ts'
import type { Destination } from './attach-task.ts'
/** Where a harness has given a task's id to another question, that question is a task of its own: ID~DIGEST. */
export function withOwnId(db: ReadDb, task: IncomingTask, to: Destination): IncomingTask {
  const { id, prompt, numbering } = task
  if (!numbering || prompt === undefined) return task
  const question = questionIn(prompt)
  const apart = `${id}~${sha256(question).slice(0, 8)}`
  const versionsNamed = (name: string): TaskVersion[] => {
    const taskRef = findTaskRef(db, to.suite, name)
    return taskRef === undefined ? [] : versionsOf(db, taskRef)
  }

  if (versionsNamed(apart).length === 0) {
    const versions = versionsNamed(id)
    const asked = versions.flatMap(({ packet }) => packet.prompt ?? [])
    const imported = versions.find((each) => each.imported && each.packet.prompt)
    if (!imported || asked.some((each) => questionIn(each) === question)) return task
    const isWrapped = asked.some((each) => each.includes(prompt) || prompt.includes(each))
    if (!numbering.byPosition && (isWrapped || hasSetup(db, imported.taskRef, numbering.setup))) return task
  }
  to.warn(
    `Some samples ask other questions than the suite's tasks with their ids. They are other tasks, with "~" in their ids.`,
  )
  return { ...task, id: apart }
}

/** The order of lines is left out, since a harness may shuffle a question's choices. */
function questionIn(prompt: string): string {
  const lines = prompt.split('\n').map((line) => line.replace(/\s+/g, ' ').trim())
  return lines.filter(Boolean).sort().join('\n')
}

function hasSetup(db: ReadDb, taskRef: number, setup: string): boolean {
  const sql =
    'SELECT 1 FROM task_statements WHERE task_ref = ? AND setup = ? AND import_ref NOT IN withdrawn_imports'
  return db.get(sql, taskRef, setup) !== undefined
}
