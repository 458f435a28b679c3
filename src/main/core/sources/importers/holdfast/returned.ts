import { packetDigest } from '#core/benchmark/tasks/tasks.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { ImportContext, IncomingTask } from '../importer.ts'

/** What an exported Harbor task leaves in a trial's folder `verifier`. */
export const HANDED_IN = {
  answer: 'holdfast-answer.txt',
  patch: 'holdfast.patch',
  receipt: 'holdfast-receipt.txt',
}

/** The name of a task's version in an exported suite. It reveals nothing of the task, and comes back in the engine's results. */
export function exportedNameOf(packet: TaskPacket): string {
  return `holdfast-${packetDigest(packet)}`
}

/** `null` unless the name is one that Holdfast gave. */
export function returnedTask(name: string, { taskWithDigest, options }: ImportContext): IncomingTask | null {
  const digest = /(?:^|\/)holdfast-([0-9a-f]{32})$/.exec(name)?.[1]
  if (!digest) return null
  const id = taskWithDigest(digest)
  if (id !== undefined) return { id, digest }
  throw new BadInput(
    `It ran a task that Holdfast exported, but not from the suite ${options.suite} of this vault. Import it where the task came from.`,
  )
}
