import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { PackEvent, PackLogEntry, Received } from '#shared/api/teams.ts'
import { cameInPack } from '../../grades/received.ts'
import { OWNER_REF } from '../../grades/reviewer.ts'
import type { Digests } from './format.ts'
import type { Hidden } from './hidden.ts'

export const packRecord: RecordKind = {
  kind: 'pack',
  table: 'packs',
  select: `SELECT 0 AS chain, event, digest, identity_ref AS person, suite, traces, created_at AS createdAt
    FROM packs WHERE ref = ?`,
  describe: (row) => `a pack that was ${row.event}`,
}

export const sentRecord: RecordKind = {
  kind: 'sent',
  table: 'sent_traces',
  select: `SELECT t.task_ref AS chain, coalesce(t.withdrawn_id, t.trace_id) AS traceId, alias, identity_ref AS person, hidden, sampled,
      created_at AS createdAt
    FROM sent_traces s JOIN traces t ON t.ref = s.trace_ref WHERE s.ref = ?`,
  describe: (row) => `the sending of trace ${row.traceId}`,
}

export const receivedRecord: RecordKind = {
  kind: 'received',
  table: 'received_traces',
  select: `SELECT t.task_ref AS chain, coalesce(t.withdrawn_id, t.trace_id) AS traceId, identity_ref AS person, digests
    FROM received_traces r JOIN traces t ON t.ref = r.trace_ref WHERE r.ref = ?`,
  describe: (row) => `the receipt of trace ${row.traceId}`,
}

/** The same pack is logged once. */
export function logPack(
  tx: WriteDb,
  event: PackEvent,
  pack: { digest: string; person: number; suite: string; traces: number },
): void {
  if (tx.get('SELECT 1 FROM packs WHERE event = ? AND digest = ?', event, pack.digest)) return
  const sql = `INSERT INTO packs (event, digest, identity_ref, suite, traces, created_at)
    VALUES (@event, @digest, @person, @suite, @traces, @now)`
  record(tx, packRecord, tx.run(sql, { ...pack, event, now: tx.now }))
}

const LOG_LENGTH = 200

/** Newest first. */
export function packLog(db: ReadDb): PackLogEntry[] {
  return db.all(
    `SELECT event, name AS person, suite, traces, created_at AS at
     FROM packs p JOIN identities i ON i.ref = p.identity_ref ORDER BY p.ref DESC LIMIT ${LOG_LENGTH}`,
  )
}

export interface Sent {
  alias: string
  traceRef: number
  hidden: Hidden | null
  sampled: boolean
}

export function sentTo(db: ReadDb, person: number): Sent[] {
  return db
    .all<{ alias: string; traceRef: number; hidden: string | null; sampled: number }>(
      'SELECT alias, trace_ref AS traceRef, hidden, sampled FROM sent_traces WHERE identity_ref = ? ORDER BY ref',
      person,
    )
    .map((row) => ({ ...row, hidden: JSON.parse(row.hidden ?? 'null'), sampled: row.sampled === 1 }))
}

export function recordSent(tx: WriteDb, person: number, { alias, traceRef, hidden, sampled }: Sent): void {
  if (tx.get('SELECT 1 FROM sent_traces WHERE alias = ?', alias)) return
  const ref = tx.run(
    'INSERT INTO sent_traces (alias, identity_ref, trace_ref, hidden, sampled, created_at) VALUES (?, ?, ?, ?, ?, ?)',
    alias,
    person,
    traceRef,
    hidden && JSON.stringify(hidden),
    Number(sampled),
    tx.now,
  )
  record(tx, sentRecord, ref)
}

export function recordReceived(tx: WriteDb, person: number, traceRef: number, digests: Digests): void {
  if (tx.get('SELECT 1 FROM received_traces WHERE trace_ref = ?', traceRef)) return
  const sql = 'INSERT INTO received_traces (trace_ref, identity_ref, digests) VALUES (?, ?, ?)'
  record(tx, receivedRecord, tx.run(sql, traceRef, person, digests && JSON.stringify(digests)))
}

/** SQL for whether an identity has graded a trace, or chosen between it and another. */
export function reviewedBy(identity: string, trace: string): string {
  return `(EXISTS (SELECT 1 FROM current_grades WHERE trace_ref = ${trace} AND identity_ref = ${identity})
    OR (${trace}, ${identity}) IN (
      SELECT a_ref, identity_ref FROM current_preferences UNION SELECT b_ref, identity_ref FROM current_preferences))`
}

export function listReceived(db: ReadDb): (Received & { person: number })[] {
  return db
    .all<Omit<Received, 'title'> & { person: number }>(
      `SELECT * FROM (
         SELECT t.suite, i.name AS "from", i.ref AS person, count(*) AS traces,
           sum(${reviewedBy(OWNER_REF, 't.ref')}) AS graded, NULL AS role, 0 AS tasks
         FROM received_traces r CROSS JOIN traces t ON t.ref = r.trace_ref JOIN identities i ON i.ref = r.identity_ref
         GROUP BY t.suite, i.ref ORDER BY max(r.ref) DESC)
       UNION ALL
       SELECT c.suite, i.name, i.ref, 0, 0, role, (SELECT count(*) FROM current_tasks WHERE suite = c.suite)
       FROM commissions c JOIN identities i ON i.ref = c.identity_ref`,
    )
    .map((row) => ({ ...row, title: requireSuite(db, row.suite).title }))
}

export function refuseToPassOn(db: ReadDb, suite: string): void {
  if (!cameInPack(db, suite)) return
  throw new HoldfastError(
    'bad-input',
    `${suite} came in a pack, so only its custodian hands it out. Return your work instead.`,
  )
}
