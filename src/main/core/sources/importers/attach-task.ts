import {
  addTaskVersion,
  findTaskRef,
  packetDigest,
  type TaskVersion,
  versionsOf,
} from '#core/benchmark/tasks/tasks.ts'
import { sealOver } from '#core/benchmark/traces/store.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Problem } from '#shared/api/problem.ts'
import type { Split, TaskPacket } from '#shared/model/task.ts'
import type { IncomingTask } from './importer.ts'

export interface Destination {
  suite: string
  importRef: number
  /** For tasks whose file states none. */
  split: Split | undefined
  warn(warning: string | Problem): void
}

// How far back to look for a version that already says what the file says.
const VERSIONS_COMPARED = 20

/** The version of a task that an imported trace belongs to, made if there is none. */
export function attachTask(
  tx: WriteDb,
  { id, split, digest, ...sketch }: IncomingTask,
  to: Destination,
): TaskVersion {
  const stated = Object.entries(sketch).filter(([, value]) => value !== undefined) as [
    keyof TaskPacket,
    string,
  ][]
  const taskRef = findTaskRef(tx, to.suite, id)
  const original =
    digest && taskRef && versionsOf(tx, taskRef).find(({ packet }) => packetDigest(packet) === digest)
  if (original) return original
  const versions = taskRef === undefined ? [] : versionsOf(tx, taskRef, VERSIONS_COMPARED)
  const [latest] = versions
  const add = (packet: TaskPacket): TaskVersion =>
    addTaskVersion(tx, to.suite, id, { ...packet, ...Object.fromEntries(stated) }, to.importRef)
  if (!latest) return add({ split: split ?? to.split ?? 'holdout' })

  const isFixed = !latest.imported || sealOver(tx, latest, tx.now) !== null
  const differs = (field: keyof TaskPacket, value: string): boolean =>
    (latest.packet[field] ?? value) !== value

  // An import can make a task a holdout, but never publish one.
  const wanted = split ?? to.split ?? latest.packet.split
  if (wanted === 'holdout' && latest.packet.split === 'public' && !isFixed) {
    to.warn('Some tasks that were public are now holdouts, as this import says.')
    return add({ ...latest.packet, split: 'holdout' })
  }
  if (wanted !== latest.packet.split) to.warn(splitStays(latest.packet.split, wanted))
  if (isFixed) {
    if (sketch.prompt && differs('prompt', sketch.prompt)) {
      const asked = versions.find(({ packet }) => packet.prompt?.trim() === sketch.prompt?.trim())
      if (asked) return asked
      to.warn(
        "Some traces hold another prompt than their task's. The tasks are unchanged; check that the ids match.",
      )
    }
    return latest
  }
  const same = versions.find(({ packet }) => stated.every(([field, value]) => packet[field] === value))
  if (same) return same
  if (stated.some(([field, value]) => differs(field, value))) {
    to.warn(
      'Some tasks differ from the ones in the suite with the same id, and are kept as new versions of them.',
    )
  }
  return add(latest.packet)
}

/** For a trace that is already there: its task is left alone, whatever split the import asks for. */
export function warnOfSplit(db: ReadDb, { id, split }: IncomingTask, to: Destination): void {
  const wanted = split ?? to.split
  const sql = 'SELECT split FROM current_tasks WHERE suite = ? AND id = ?'
  const current = wanted && db.get<{ split: Split }>(sql, to.suite, id)?.split
  if (wanted && current && wanted !== current) to.warn(splitStays(current, wanted))
}

function splitStays(current: Split, wanted: Split): string {
  return `Some tasks stay ${current}, though this import says ${wanted}. Change a split by editing the task.`
}
