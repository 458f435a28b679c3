import { canonicalJson } from '#core/lib/signing/canonical.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { questionOf } from '../tasks/answered.ts'
import { gradingDigest, isCoding } from '../tasks/coding-task.ts'
import type { SuiteDefinition } from '../tasks/suites.ts'
import { type TaskVersion, versionsOf } from '../tasks/tasks.ts'
import { againstTaskReader } from '../traces/against-task.ts'
import { fold } from '../traces/fold.ts'
import { partsOf } from '../traces/parts.ts'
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
  return versions.find(
    (each) =>
      each.packet.checks?.length &&
      own &&
      (own.imported || questionOf(each.packet) === questionOf(own.packet)),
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

/** The traces that the suite's checks scored before the checks, or the rubric's weights, changed. */
export function staleTraces(db: ReadDb, { id: suite, rubric = {} }: SuiteDefinition): StoredTrace[] {
  const againstTask = againstTaskReader(db)
  const weights = canonicalJson(rubric)
  const hadOtherRubric = db
    .all<{ rubric: string | null }>(
      "SELECT definition -> 'rubric' AS rubric FROM suite_versions WHERE suite = ?",
      suite,
    )
    .some((each) => canonicalJson(JSON.parse(each.rubric ?? '{}')) !== weights)
  return db
    .all<StoredTrace & { traits: string }>(
      `SELECT ref, trace_id AS traceId, task_ref AS taskRef, task_version AS version, traits
       FROM visible_traces WHERE suite = ? AND scored_under NOT NULL ORDER BY ref`,
      suite,
    )
    .filter(({ ref, taskRef, version, traits }) => {
      const { stale, earlier } = againstTask(
        { taskRef, taskVersion: version, model: null },
        JSON.parse(traits),
      )
      if (stale || earlier || !hadOtherRubric) return stale
      return canonicalJson(fold(partsOf(db, ref)).scoredBy?.part.ledger?.scoredWith?.rubric ?? {}) !== weights
    })
}
