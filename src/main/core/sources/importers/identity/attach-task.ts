import { isDeepStrictEqual } from 'node:util'
import type { Holdings } from '#core/benchmark/imports/holdings.ts'
import { isFirstVersionOf } from '#core/benchmark/imports/statements.ts'
import { isWrapping } from '#core/benchmark/tasks/answered.ts'
import { packetAfter } from '#core/benchmark/tasks/stated.ts'
import {
  addTaskVersion,
  findTaskRef,
  packetDigest,
  type TaskVersion,
  versionsOf,
} from '#core/benchmark/tasks/tasks.ts'
import { sealOver } from '#core/benchmark/traces/store.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Problem } from '#shared/api/problem.ts'
import type { Split, TaskPacket } from '#shared/model/task.ts'
import type { IncomingTask } from '../importer.ts'
export interface Destination {
  suite: string
  importRef: number
  /** The user's word on the tasks' split. */
  split: Split | undefined
  holdings: Holdings
  /** The last that the file said of each task in this transaction, if that changed nothing. */
  attached: Map<string, { task: IncomingTask; version: TaskVersion }>
  /** Set once the file has made a version of a task. */
  hasChangedTasks?: boolean
  /** The tasks that it has given another prompt. */
  reworded: Set<number>
  warn(warning: string | Problem): void
}

// How far back to look for a version that already says what the file says.
const VERSIONS_COMPARED = 20

/** The version of a task that an imported trace belongs to, made if there is none. */
export function attachTask(tx: WriteDb, task: IncomingTask, to: Destination): TaskVersion {
  const last = to.attached.get(task.id)
  if (last && isDeepStrictEqual(last.task, task)) return last.version
  const { version, isNew } = versionFor(tx, task, to)
  if (isNew) to.attached.delete(task.id)
  else to.attached.set(task.id, { task, version })
  return version
}

function versionFor(
  tx: WriteDb,
  { id, split: inFile, digest, numbering, ...sketch }: IncomingTask,
  to: Destination,
): { version: TaskVersion; isNew?: boolean } {
  const taskRef = findTaskRef(tx, to.suite, id)
  const original =
    digest && taskRef && versionsOf(tx, taskRef).find(({ packet }) => packetDigest(packet) === digest)
  if (original && !original.imported) return { version: original }

  if (inFile === 'public' && to.split === 'holdout')
    to.warn(
      'It says that some tasks are public. The import asks for holdouts, which is stricter, and so holds.',
    )
  const split = to.split === 'holdout' ? to.split : (inFile ?? to.split)
  const versions = taskRef === undefined ? [] : versionsOf(tx, taskRef, VERSIONS_COMPARED)
  const [latest] = versions
  if (latest && (!latest.imported || sealOver(tx, latest, tx.now) !== null)) {
    warnOfSplit(latest.packet.split, split, to)
    return { version: original || fixedVersion(latest, versions, sketch.prompt, to) }
  }

  const fields = Object.fromEntries(Object.entries(sketch).filter(([, value]) => value !== undefined))
  const packet = packetAfter(
    versions.map((each) => each.packet),
    { fields, split },
  )
  const same = versions.find((each) => each.packet === packet)
  if (latest) warnOfChange(latest.packet, same ? latest.packet : packet, split, to)
  const version = same ?? addTaskVersion(tx, to.suite, id, packet, to.importRef)
  to.hasChangedTasks ||= !same
  if (latest?.packet.prompt && !same && !isWrapping(latest.packet.prompt, packet.prompt ?? ''))
    to.reworded.add(latest.taskRef)

  // A task's first version is its own record of what its file said, which a statement about that version would replace.
  const isFirst = !latest || isFirstVersionOf(tx, version, to.importRef)
  if (!isFirst || numbering) {
    const statement = {
      taskRef: version.taskRef,
      version: version.version,
      fields: Object.keys(fields),
      split,
      setup: numbering?.setup,
    }
    to.holdings.statements.set(JSON.stringify(statement), statement)
  }
  return { version: original || version, isNew: !same }
}

/** No import changes a task that a custodian wrote or sealed. */
function fixedVersion(
  latest: TaskVersion,
  versions: TaskVersion[],
  prompt: string | undefined,
  to: Destination,
): TaskVersion {
  if (!prompt || (latest.packet.prompt ?? prompt) === prompt) return latest
  const asked = versions.find(({ packet }) => packet.prompt?.trim() === prompt.trim())
  if (!asked)
    to.warn(
      "Some traces hold another prompt than their task's. The tasks are unchanged; check that the ids match.",
    )
  return asked ?? latest
}

function warnOfChange(
  before: TaskPacket,
  after: TaskPacket,
  split: Split | undefined,
  to: Destination,
): void {
  warnOfSplit(after.split, split, to)
  if (before.split !== after.split)
    to.warn('Some tasks that were public are now holdouts, as this import says.')
  else if (Object.entries(before).some(([field, value]) => after[field as keyof TaskPacket] !== value))
    to.warn(
      'Some tasks differ from the ones in the suite with the same id, and are kept as new versions of them.',
    )
}

function warnOfSplit(current: Split, wanted: Split | undefined, to: Destination): void {
  if (wanted && wanted !== current)
    to.warn(
      `Some tasks stay ${current}, though this import says ${wanted}. Change a split by editing the task.`,
    )
}
