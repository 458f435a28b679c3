import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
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

function substanceOf({ pins, ...packet }: TaskPacket): string {
  return JSON.stringify([taskDigest({ ...packet, samples: undefined }), pins?.temperature, pins?.tokenBudget])
}
