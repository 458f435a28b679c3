import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskDecision } from '#shared/model/audit.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { isRetired } from '#shared/model/task.ts'
import { requireSuite } from '../tasks/suites.ts'
import { findTask, requireTask } from '../tasks/tasks.ts'
import { reviseSuite, type WrittenTask } from './revise.ts'

const COLUMNS = 'decision, reason, decider, version, created_at AS createdAt'

export const decisionRecord: RecordKind = {
  kind: 'decision',
  table: 'decisions',
  select: `SELECT task_ref AS chain, ${COLUMNS} FROM decisions WHERE ref = ?`,
  describe: (row) => `the decision to ${row.decision} a task`,
}

/** Newest first. */
export function decisionsOf(db: ReadDb, taskRef: number): TaskDecision[] {
  return db.all(`SELECT ${COLUMNS} FROM decisions WHERE task_ref = ? ORDER BY ref DESC`, taskRef)
}

/** A decision that changes the task is a revision like any other, so a seal refuses it. */
export function decide(tx: WriteDb, params: Params<'audit.decide'>): { version: number } {
  const suite = requireSuite(tx, params.suite)
  const { id, packet } = requireTask(tx, suite.id, params.task)
  reviseSuite(tx, suite, [{ id, packet: { ...packet, ...effectOf(params, packet) }, blobs: [] }])
  const { taskRef, version } = requireTask(tx, suite.id, id)
  const ref = tx.run(
    'INSERT INTO decisions (task_ref, version, decision, reason, decider, created_at) VALUES (?, ?, ?, ?, ?, ?)',
    taskRef,
    version,
    params.decision,
    params.reason,
    readOwner(tx).name,
    tx.now,
  )
  record(tx, decisionRecord, ref)
  return { version }
}

function effectOf({ decision, difficulty }: Params<'audit.decide'>, packet: TaskPacket): Partial<TaskPacket> {
  if (decision === 'relabel') {
    if (difficulty !== undefined && difficulty !== packet.difficulty) return { difficulty }
    const now = packet.difficulty ? `: it is ${packet.difficulty} now` : ''
    throw new HoldfastError('bad-input', `To relabel a task, give its new difficulty${now}.`)
  }
  if (difficulty !== undefined)
    throw new HoldfastError('bad-input', 'Only a decision to relabel takes a difficulty.')
  if (decision === 'retire') return isRetired(packet) ? {} : { retirementStatus: 'retired' }
  return decision === 'keep' && isRetired(packet) ? { retirementStatus: 'active' } : {}
}

/**
 * Applies the audit's decisions to a task read from a folder. A retirement stays unless the folder states a status,
 * and overriding a decision gives a warning.
 */
export function underDecisions(
  db: ReadDb,
  suite: string,
  task: WrittenTask,
): { task: WrittenTask; warnings: string[] } {
  const current = findTask(db, suite, task.id)
  if (!current) return { task, warnings: [] }
  const made = decisionsOf(db, current.taskRef).map(({ decision }) => decision)
  const wasRetired = made.includes('retire') && isRetired(current.packet)
  const packet = { ...task.packet }
  if (wasRetired) packet.retirementStatus ??= current.packet.retirementStatus
  const undone = [
    wasRetired && !isRetired(packet) && 'retire',
    made.includes('relabel') && packet.difficulty !== current.packet.difficulty && 'relabel',
  ]
  return {
    task: { ...task, packet },
    warnings: undone.flatMap((verb) =>
      verb ? `The folder overrides the decision to ${verb} ${task.id}.` : [],
    ),
  }
}
