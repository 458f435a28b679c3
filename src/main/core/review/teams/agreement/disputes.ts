import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { contestedChecks, type Dispute, isOpen } from '#shared/model/agreement.ts'
import { MAX_QUEUE_ITEMS, type QueueSummary } from '#shared/model/queue.ts'
import { summariseQueue } from '../../queues/progress.ts'
import { createQueue, listQueues, removeQueue } from '../../queues/queues.ts'
import { markItem } from '../../queues/submit.ts'
import { type GradedTrace, gradedTraces } from './opinions.ts'

/** Reviewers disagree where their outcomes differ, or their marks on one row of the ledger. */
export function disputeOver({ traceId, task, opinions, final }: GradedTrace): Dispute | undefined {
  const contested = contestedChecks(opinions.flatMap((opinion) => opinion.marks))
  if (contested.length === 0 && new Set(opinions.map((opinion) => opinion.outcome)).size < 2) return undefined
  const unsettled = contested.filter((check) => !final?.marks.some((mark) => mark.check === check))
  return {
    traceId,
    task,
    grades: opinions.map(({ reviewer, outcome }) => ({ reviewer, outcome })),
    checks: unsettled.length,
    final: final ? { outcome: final.outcome, decidedBy: final.reviewer, decidedAt: final.createdAt } : null,
  }
}

/** A suite has one adjudication queue. It is kept, with its flags, for as long as it holds every open dispute. */
export function queueDisputes(job: Job, { suite, startAt }: Params<'agreement.queue'>): QueueSummary {
  const { db } = job.vault
  const traceRefs = gradedTraces(db, requireSuite(db, suite).id, job)
    .filter((trace) => {
      const dispute = disputeOver(trace)
      return dispute && isOpen(dispute)
    })
    .map((trace) => trace.ref)
    .slice(0, MAX_QUEUE_ITEMS)
  if (traceRefs.length === 0)
    throw new HoldfastError('not-found', `No disagreement in ${suite} awaits a final grade.`)
  const queue = db.write((tx) => {
    const earlier = listQueues(tx, suite).find((each) => each.kind === 'adjudicate')
    const holds = (ref: number): boolean =>
      tx.get('SELECT 1 FROM queue_items WHERE queue_ref = ? AND trace_ref = ?', earlier?.ref ?? 0, ref) !==
      undefined
    if (earlier && traceRefs.every(holds)) return earlier
    if (earlier) removeQueue(tx, earlier.id)
    return createQueue(tx, { suite, name: 'Adjudication', kind: 'adjudicate', traceRefs })
  })
  const start =
    startAt &&
    db.get<{ id: string }>(
      'SELECT id FROM queue_items WHERE queue_ref = ? AND trace_ref = ?',
      queue.ref,
      requireTrace(db, startAt).ref,
    )
  if (start) db.write((tx) => markItem(tx, { item: start.id, here: true }))
  return summariseQueue(db, queue)
}
