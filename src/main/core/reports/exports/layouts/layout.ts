import type { SuiteDefinition } from '#core/benchmark/tasks/suites.ts'
import type { CurrentTask } from '#core/benchmark/tasks/tasks.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskFile, TaskPacket } from '#shared/model/task.ts'
import { isRetired } from '#shared/model/task.ts'
import type { OutFile } from '../out-folder.ts'

/** One way to write a suite's tasks to a folder. */
export interface Layout {
  /** Why it can't carry a task, or `null`. */
  obstacle(packet: TaskPacket): string | null
  files(db: ReadDb, suite: SuiteDefinition, tasks: Iterable<CurrentTask>): Iterable<OutFile>
}

export function* copiesOf(
  db: ReadDb,
  files: TaskFile[],
  place: (path: string) => string,
): Generator<OutFile> {
  for (const { path, sha256, executable } of files)
    yield { path: place(path), content: readBlob(db, sha256), executable }
}

/** Engines are for running, so they get only what a run would take. */
export function notRunnable({ prompt, checks, retirementStatus }: TaskPacket): string | null {
  if (!prompt || !checks) return 'It came with an import, and has no prompt and checks of its own.'
  return isRetired({ retirementStatus }) ? 'It is retired.' : null
}
