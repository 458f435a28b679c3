import { packetDigest } from '#core/benchmark/tasks/tasks.ts'
import type { PartDraft } from '#core/benchmark/traces/part.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { ImportContext, IncomingTask } from '../importer.ts'

/** What an exported Harbor task leaves in a trial's folder `verifier`. */
export const HANDED_IN = {
  answer: 'holdfast-answer.txt',
  patch: 'holdfast.patch',
  receipt: 'holdfast-receipt.txt',
  /** In Inspect, the scorer that puts the patch in the log. */
  scorer: 'holdfast_hand_in',
}

/** The name of a task's version in an exported suite. It reveals nothing of the task, and comes back in the engine's results. */
export function exportedNameOf(packet: TaskPacket): string {
  return `holdfast-${packetDigest(packet)}`
}

const EXPORTED_NAME = /(?:^|\/)holdfast-([0-9a-f]{32})$/

export function isExportedName(name: string): boolean {
  return EXPORTED_NAME.test(name)
}

/** A grading that is marked out of date tells "the agent changed nothing" from "the patch was lost". */
export function gradingOfHandedIn(patch: string | undefined): PartDraft['grading'] {
  return patch?.trim() === ''
    ? { against: '', results: [], log: '', dropped: [], obstacle: 'It is not graded yet.' }
    : undefined
}

/** `null` unless the name is one that Holdfast gave. */
export function returnedTask(name: string, { taskWithDigest, options }: ImportContext): IncomingTask | null {
  const digest = EXPORTED_NAME.exec(name)?.[1]
  if (!digest) return null
  const id = taskWithDigest(digest)
  if (id !== undefined) return { id, digest }
  throw new BadInput(
    `It ran a task that Holdfast exported, but not from the suite ${options.suite} of this vault. Import it where the task came from.`,
  )
}
