import { isDeepStrictEqual } from 'node:util'
import { type TaskVersion, versionsOf } from '../suites/tasks.ts'
import type { ReadDb } from '../vault/database.ts'

export interface Stored {
  ref: number
  traceId: string
  taskRef: number
  version: number
}

export function storedTraces(db: ReadDb, suite: string, taskRef: number | null = null): Stored[] {
  return db.all<Stored>(
    `SELECT ref, trace_id AS traceId, task_ref AS taskRef, task_version AS version FROM visible_traces
     WHERE suite = @suite AND task_ref = coalesce(@taskRef, task_ref) ORDER BY ref`,
    { suite, taskRef },
  )
}

/** The newest checks that were written for the question which the model was really asked. */
export function scoringVersion(
  db: ReadDb,
  { taskRef, version }: Pick<Stored, 'taskRef' | 'version'>,
): TaskVersion | undefined {
  const versions = versionsOf(db, taskRef)
  const own = versions.find((each) => each.version === version)
  const questionOf = ({ packet }: TaskVersion): unknown => [
    packet.prompt,
    packet.files?.filter((file) => file.input) ?? [],
  ]
  return versions.find(
    (each) =>
      each.packet.checks?.length &&
      own &&
      (own.imported || isDeepStrictEqual(questionOf(each), questionOf(own))),
  )
}
