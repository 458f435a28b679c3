import { randomBytes } from 'node:crypto'
import { holdoutsAmong, recordExposure, tasksAmong } from '#core/benchmark/holdouts/exposures.ts'
import { exposeSolved, solvedByIn } from '#core/benchmark/holdouts/solved-by.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { modelsOf } from '#core/benchmark/traces/counts.ts'
import { maskOf } from '#core/benchmark/traces/mask-names.ts'
import { principalOf } from '#core/lib/signing/ssh-format.ts'
import type { Db, ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { MadePack } from '#shared/api/teams.ts'
import { counted } from '#shared/text/display.ts'
import { scanTraces } from '../../findings/scan.ts'
import { type Assigned, assign } from '../../queues/items.ts'
import { requireQueue, type StoredQueue } from '../../queues/queues.ts'
import { readReviewedTrace } from '../../traces/reviewed-trace.ts'
import { refuseIfRevoked } from '../revocations.ts'
import { type Member, requireMember } from '../roster.ts'
import { choosePackFile, writePack } from './envelope.ts'
import type { AssignmentHead } from './format.ts'
import { digestsOf, hide } from './hidden.ts'
import { logPack, recordSent, refuseToPassOn, type Sent, sentTo } from './store.ts'
import { blindContent, openContent } from './trace-content.ts'

export async function makePack(job: Job, params: Params<'packs.make'>): Promise<MadePack> {
  const { db } = job.vault
  const queue = requireQueue(db, params.queue)
  const to = requireMember(db, params.to)
  if (queue.kind === 'adjudicate') {
    throw new HoldfastError(
      'bad-input',
      "Final grades are given in this vault, so that queue can't be packed.",
    )
  }
  refuseIfRevoked(db, to.fingerprint, 'nothing is sent to it')
  refuseToPassOn(db, queue.suite)
  scanTraces(job, { suite: queue.suite })
  const out = choosePackFile(params.out, `for-${principalOf(to.name)}`, job.clock())
  return whileAssigned(db, queue, to, params.limit, async (items) => {
    const sent = aliased(job, queue, to, items)
    const holdouts = holdoutsAmong(db, [...sent.keys()])
    const solved = solvedByIn(db)(tasksAmong(db, [...sent.keys()]))
    function* entries(): Generator<[string, object]> {
      for (const [done, { alias, hidden, traceRef }] of [...sent.values()].entries()) {
        job.progress({ label: 'Packing traces', done, total: sent.size })
        const traceId = traceIdOf(db, traceRef)
        const packed = db.snapshot((at) =>
          queue.blind ? blindContent(at, traceId) : openContent(at, traceId, traceRef),
        )
        yield [traceId, { alias, digests: digestsOf(hidden), ...packed }]
      }
    }
    const about = { ...headOf(db, queue, items, sent), madeAt: job.clock().toISOString() }
    await writePack(out, readOwner(db), {
      to: to.identity,
      about,
      entries: entries(),
      onWhole: (digest) =>
        db.write((tx) => {
          for (const task of holdouts)
            recordExposure(tx, task, {
              kind: 'export',
              recipient: to.name,
              reason: 'Sent in a pack for review',
            })
          exposeSolved(tx, solved, { kind: 'export', recipient: to.name })
          for (const each of sent.values()) recordSent(tx, to.ref, each)
          logPack(tx, 'made', { digest, person: to.ref, suite: queue.suite, traces: sent.size })
        }),
    })
    const exposed = new Set([...holdouts, ...solved].map((task) => task.taskRef))
    return { out, to: to.name, traces: sent.size, blind: queue.blind, holdouts: exposed.size }
  })
}

/** Assigns the reviewer their share of the queue, and takes back the newly assigned items if `make` fails. */
async function whileAssigned<Made>(
  db: Db,
  queue: StoredQueue,
  to: Member,
  limit: number | undefined,
  make: (items: Assigned[]) => Promise<Made>,
): Promise<Made> {
  const before = db.value<string>(
    'SELECT json_group_array(item_ref) FROM assignments WHERE identity_ref = ?',
    to.ref,
  )
  const items = db.write((tx) => assign(tx, queue, to.ref, limit))
  if (items.length === 0) {
    throw new HoldfastError(
      'bad-input',
      `Everything in "${queue.name}" already has its ${counted(queue.perTrace, 'reviewer')}. Build a queue with more reviewers for each trace.`,
    )
  }
  try {
    return await make(items)
  } catch (error) {
    const sql = `DELETE FROM assignments WHERE identity_ref = ? AND item_ref IN (SELECT ref FROM queue_items WHERE queue_ref = ?)
      AND item_ref NOT IN (SELECT value FROM json_each(?))`
    db.write((tx) => tx.run(sql, to.ref, queue.ref, before))
    throw error
  }
}

/** A trace keeps its alias for one reviewer, so that a second pack adds only what they lack. */
function aliased(job: Job, queue: StoredQueue, to: Member, items: Assigned[]): Map<number, Sent> {
  const { db } = job.vault
  const alike = sentTo(db, to.ref).filter(({ hidden }) => (hidden !== null) === queue.blind)
  const earlier = new Map(alike.map((each) => [each.traceRef, each]))
  const refs = [...new Set(items.flatMap(sidesOf))]
  return new Map(
    refs.map((traceRef, done) => {
      job.progress({ label: 'Assigning traces', done, total: refs.length })
      const sent = earlier.get(traceRef) ?? {
        alias: `p-${randomBytes(10).toString('hex')}`,
        traceRef,
        hidden: queue.blind ? hide(readReviewedTrace(db, traceIdOf(db, traceRef))) : null,
        sampled: queue.sampled,
      }
      return [traceRef, sent]
    }),
  )
}

/** The queue's name is not sent: it may reveal the filter, and so the model or the result. */
function headOf(db: ReadDb, queue: StoredQueue, items: Assigned[], sent: Map<number, Sent>): AssignmentHead {
  const { id, title, failureReasons } = requireSuite(db, queue.suite)
  const mask = queue.blind ? maskOf(modelsOf(db, id)) : String
  const { order, blind, sampled } = queue
  return {
    kind: 'assignment',
    suite: { id: mask(id).replace(/[[\]]/g, '').slice(0, 90), title: mask(title), failureReasons },
    queue: {
      order,
      blind,
      sampled,
      kind: queue.kind === 'compare' ? 'compare' : 'grade',
      items: items.map((item) => sidesOf(item).map((ref) => (sent.get(ref) as Sent).alias)),
    },
  }
}

function sidesOf({ traceRef, otherRef }: Assigned): number[] {
  return otherRef === null ? [traceRef] : [traceRef, otherRef]
}

function traceIdOf(db: ReadDb, ref: number): string {
  return db.value('SELECT trace_id FROM traces WHERE ref = ?', ref)
}
