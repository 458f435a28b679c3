import type { TaskVersion } from '#core/benchmark/tasks/tasks.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { CheckingRole } from '#shared/model/acceptance.ts'

export const sentTaskRecord: RecordKind = {
  kind: 'sent-task',
  table: 'sent_tasks',
  select:
    'SELECT task_ref AS chain, version, identity_ref AS person, role, created_at AS createdAt FROM sent_tasks WHERE ref = ?',
  describe: (row) => `the sending of a task to its ${row.role}`,
}

export const commissionRecord: RecordKind = {
  kind: 'commission',
  table: 'commissions',
  select: 'SELECT 0 AS chain, suite, identity_ref AS person, origin, role FROM commissions WHERE ref = ?',
  describe: (row) => `the request to be the ${row.role} of ${row.suite}`,
}

export interface Commission {
  suite: string
  person: number
  origin: string
  role: CheckingRole
}

export function recordSentTask(
  tx: WriteDb,
  person: number,
  { taskRef, version }: TaskVersion,
  role: CheckingRole,
): void {
  const row = [person, taskRef, version, role]
  if (tx.get('SELECT 1 FROM sent_tasks WHERE (identity_ref, task_ref, version, role) = (?, ?, ?, ?)', ...row))
    return
  const sql =
    'INSERT INTO sent_tasks (identity_ref, task_ref, version, role, created_at) VALUES (?, ?, ?, ?, ?)'
  record(tx, sentTaskRecord, tx.run(sql, ...row, tx.now))
}

export function wasSent(db: ReadDb, person: number, taskRef: number, role: string): boolean {
  return Boolean(
    db.get(
      'SELECT 1 FROM sent_tasks WHERE (identity_ref, task_ref, role) = (?, ?, ?)',
      person,
      taskRef,
      role,
    ),
  )
}

export function commissionOf(db: ReadDb, suite: string): Commission | undefined {
  return db.get('SELECT suite, identity_ref AS person, origin, role FROM commissions WHERE suite = ?', suite)
}

export function recordCommission(tx: WriteDb, commission: Commission): void {
  if (commissionOf(tx, commission.suite)) return
  const sql =
    'INSERT INTO commissions (suite, identity_ref, origin, role) VALUES (@suite, @person, @origin, @role)'
  record(tx, commissionRecord, tx.run(sql, commission))
}
