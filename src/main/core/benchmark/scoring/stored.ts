import { isDeepStrictEqual } from 'node:util'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { gradingDigest, isCoding } from '../tasks/coding-task.ts'
import { type TaskVersion, versionsOf } from '../tasks/tasks.ts'
import { eachStep, readPatch } from '../traces/read.ts'
import { readRecorded } from '../traces/recorded.ts'
import type { CodeWork } from './answer.ts'

export interface StoredTrace {
  ref: number
  traceId: string
  taskRef: number
  version: number
}

export function storedTraces(db: ReadDb, suite: string, taskRef: number | null = null): StoredTrace[] {
  return db.all<StoredTrace>(
    `SELECT ref, trace_id AS traceId, task_ref AS taskRef, task_version AS version FROM visible_traces
     WHERE suite = @suite AND task_ref = coalesce(@taskRef, task_ref) ORDER BY ref`,
    { suite, taskRef },
  )
}

/** The newest checks that were written for the question which the model was really asked. */
export function scoringVersion(
  db: ReadDb,
  { taskRef, version }: Pick<StoredTrace, 'taskRef' | 'version'>,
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

/** What a coding task's checks read of a stored trace, if it was graded against this packet. */
export function storedWork(
  db: ReadDb,
  { ref, traceId }: StoredTrace,
  packet: TaskPacket,
): CodeWork | undefined {
  if (!isCoding(packet)) return undefined
  const { grading, playback } = readRecorded(db, ref)
  if (grading?.against !== gradingDigest(packet)) return undefined
  const steps = [...eachStep(db, traceId)]
  return {
    patch: readPatch(db, traceId) ?? '',
    grading,
    // A table's prompt and output make steps too, but say nothing of what the model did in between.
    steps: playback || steps.some(({ role }) => role === 'tool') ? steps : null,
    changedAt: playback?.changes.map(({ step }) => step) ?? null,
  }
}
