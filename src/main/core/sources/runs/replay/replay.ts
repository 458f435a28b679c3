import { type StoredTrace, storedTraces } from '#core/benchmark/scoring/stored.ts'
import { isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { packetOf, requireTask } from '#core/benchmark/tasks/tasks.ts'
import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { readRecorded } from '#core/benchmark/traces/recorded.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Replayed } from '#shared/api/runs.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { onEveryCore, withSandboxContext } from '../../coding/sandbox-context.ts'
import { holdoutsOf } from '../obstacles.ts'
import { replayAnswer } from './answer.ts'
import { describe, differs } from './comparison.ts'
import { replayEpisode } from './episode.ts'
import { recordOf } from './record.ts'

/** Replays each trace from its record. It opens no connection. */
export function replayTraces(
  job: Job,
  { suite: id, task, traceId }: Params<'runs.replay'>,
): Promise<Replayed[]> {
  const { db } = job.vault
  const only = traceId === undefined ? undefined : requireTrace(db, traceId)
  const suite = requireSuite(db, id ?? only?.suite ?? '').id
  const traces = storedTraces(
    db,
    suite,
    task === undefined ? null : requireTask(db, suite, task).taskRef,
  ).filter(({ ref }) => ref === (only?.ref ?? ref))
  if (only && traces.length === 0)
    throw new HoldfastError('not-found', `The trace ${traceId} is not one of ${task ?? suite}.`)
  const holdouts = holdoutsOf(db, suite)
  let done = 0
  return withSandboxContext(job, suite, packetsToExecute(db, traces), (sandboxed) =>
    onEveryCore(traces, async (trace) => {
      job.progress({ label: 'Replaying', done: done++, total: traces.length })
      if (erasureOf(db, trace.ref)) return { traceId: trace.traceId, identical: null, firstDivergence: null }
      const record = recordOf(db, trace)
      const { packet } = record
      const isEpisode = isCoding(packet) && readRecorded(db, trace.ref).replayable
      const comparisons = isEpisode
        ? await replayEpisode(sandboxed, record, packet)
        : [...replayAnswer(record)]
      const first = comparisons.find(differs)
      return {
        traceId: trace.traceId,
        identical: comparisons.length === 0 ? null : !first,
        firstDivergence: first
          ? describe(first, isEpisode && packet.split === 'public' && !holdouts.has(trace.taskRef))
          : null,
      }
    }),
  )
}

function packetsToExecute(db: ReadDb, traces: StoredTrace[]): TaskPacket[] {
  return [...Map.groupBy(traces, ({ taskRef, version }) => `${taskRef} ${version}`).values()].flatMap(
    (group) => {
      const { taskRef, version } = group[0] as StoredTrace
      const packet = packetOf(db, taskRef, version)
      return packet.coding && group.some(({ ref }) => readRecorded(db, ref).replayable) ? [packet] : []
    },
  )
}
