import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { counted } from '#shared/text/display.ts'
import { taskDigest } from './attestations.ts'
import { versionsOf } from './tasks.ts'

/**
 * The versions that changed what a model is asked or how it is scored, newest first.
 * A new label is no revision, and nor is writing out a task that came with an import.
 */
export function revisionsOf(db: ReadDb, taskRef: number): number[] {
  const written = versionsOf(db, taskRef).filter(({ imported, packet }) => !imported && packet.checks)
  const revised = written.filter(({ packet }, index) => {
    const before = written[index + 1]
    return before && substanceOf(before.packet) !== substanceOf(packet)
  })
  return revised.map(({ version }) => version)
}

/** A score averages all of a task's traces, so a reader must be told where they answer different versions of it. */
export function revisionCaveats(db: ReadDb, suite: string, amount = counted): string[] {
  // The query starts from the tasks, since few have a second version.
  const mixed = db
    .all<{ taskRef: number; first: number; last: number }>(
      `SELECT k.ref AS taskRef, min(task_version) AS first, max(task_version) AS last
       FROM tasks k CROSS JOIN task_versions v ON v.task_ref = k.ref AND v.version = 2
         CROSS JOIN visible_traces t ON t.task_ref = k.ref
       WHERE k.suite = @suite AND +t.suite = @suite AND score NOT NULL GROUP BY k.ref HAVING first < last`,
      { suite },
    )
    .filter(({ taskRef, first, last }) =>
      revisionsOf(db, taskRef).some((version) => first < version && version <= last),
    )
  const caveat = `The scores on ${amount(mixed.length, 'task')} mix traces from before and after a revision, so models may have met different versions.`
  return mixed.length > 0 ? [caveat] : []
}

function substanceOf({ pins, ...packet }: TaskPacket): string {
  return JSON.stringify([taskDigest({ ...packet, samples: undefined }), pins?.temperature, pins?.tokenBudget])
}
