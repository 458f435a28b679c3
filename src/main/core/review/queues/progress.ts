import { modelsOf } from '#core/benchmark/traces/counts.ts'
import { maskOf } from '#core/benchmark/traces/mask-names.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import {
  nextOpen,
  type OpenQueue,
  paceOf,
  type Queue,
  type QueueItem,
  type QueueSummary,
} from '#shared/model/queue.ts'
import { awaitsFinalMark } from '../grades/contested.ts'
import { cameInPack } from '../grades/received.ts'
import { OWNER_REF } from '../grades/reviewer.ts'
import { verdictBy } from './items.ts'
import type { StoredQueue } from './queues.ts'

interface Row extends Omit<QueueItem, 'skipped' | 'flagged'> {
  traceRef: number
  skipped: number
  flagged: number
  assigned: number
  returned: number
}

function rowsOf(db: ReadDb, queue: StoredQueue): Row[] {
  const rows = db.all<Row>(
    `SELECT i.id, i.trace_ref AS traceRef, other_id AS other, k.id AS task, ${verdictBy(queue, OWNER_REF)} AS verdict, skipped, flagged,
       spent_ms AS spentMs, (SELECT count(*) FROM assignments WHERE item_ref = i.ref) AS assigned,
       (SELECT count(*) FROM assignments a WHERE item_ref = i.ref AND ${verdictBy(queue, 'a.identity_ref')} NOT NULL) AS returned
     FROM queue_items i CROSS JOIN traces t ON t.ref = i.trace_ref CROSS JOIN tasks k ON k.ref = t.task_ref
     WHERE queue_ref = ? ORDER BY position`,
    queue.ref,
  )
  if (queue.kind !== 'adjudicate') return rows
  return rows.map((row) =>
    row.verdict && awaitsFinalMark(db, row.traceRef) ? { ...row, verdict: null } : row,
  )
}

function ownersShare(rows: Row[], { perTrace }: Queue): Row[] {
  return rows.filter((row) => row.verdict !== null || row.assigned < perTrace)
}

function describe({ ref: _ref, stoppedAt: _stoppedAt, ...queue }: StoredQueue): Queue {
  return queue
}

export function summariseQueue(db: ReadDb, queue: StoredQueue): QueueSummary {
  const rows = rowsOf(db, queue)
  const mine = ownersShare(rows, queue)
  const open = mine.filter((row) => row.verdict === null)
  const pace = paceOf(rows)
  const reviews = rows.map((row) => Math.min(queue.perTrace, row.returned + Number(row.verdict !== null)))
  return {
    ...describe(queue),
    items: rows.length,
    mine: {
      total: mine.length,
      done: mine.length - open.length,
      skipped: open.filter((row) => row.skipped).length,
      flagged: mine.filter((row) => row.flagged).length,
    },
    team: { total: rows.length * queue.perTrace, done: reviews.reduce((sum, count) => sum + count, 0) },
    msLeft: pace === null ? null : pace * open.length,
  }
}

export function openQueue(db: ReadDb, queue: StoredQueue): OpenQueue {
  const rows = rowsOf(db, queue)
  const mask = queue.blind ? maskOf(modelsOf(db, queue.suite)) : String
  const items = ownersShare(rows, queue).map(
    ({ id, other, task, verdict, skipped, flagged, spentMs }): QueueItem => ({
      id,
      other,
      verdict,
      spentMs,
      task: mask(task),
      skipped: skipped === 1,
      flagged: flagged === 1,
    }),
  )
  const stopped = items.find((item) => item.id === queue.stoppedAt && !item.verdict)
  const resumeAt = (stopped ?? nextOpen(items, queue.stoppedAt))?.id ?? null
  return { ...describe(queue), items, resumeAt, fromPack: cameInPack(db, queue.suite) }
}
