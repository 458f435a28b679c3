import { inTurn } from '#core/lib/concurrency/in-turn.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Context } from '#core/storage/features/context.ts'
import { asJob, type JobKind } from '#core/storage/jobs/job.ts'
import { keptCount } from './counts.ts'
// Below this, a pass over a suite's traces is over before a thread could start.
export const THREAD_FROM_TRACES = 5000
// A command has no window to keep in use, but a thread's heap is held to less memory than the process's own.
const COMMANDS_THREAD_FROM_TRACES = 200_000

/** A read whose cost can grow with a suite. It is also a job, for when the suite is large. */
export interface WideRead<Input, Output> extends JobKind<Input, Output> {
  read(db: ReadDb, input: Input): Output
}

export function wideRead<Input, Output>(read: (db: ReadDb, input: Input) => Output): WideRead<Input, Output> {
  return { read, ...asJob(async () => (job, input: Input) => job.vault.db.snapshot((at) => read(at, input))) }
}

/** In a large suite it runs on a thread, so that the window stays in use. */
export async function readWide<Input extends { suite: string }, Output>(
  { db, ports, jobs, runJob }: Context,
  kind: WideRead<Input, Output>,
  input: Input,
  isWide = true,
): Promise<Output> {
  if (
    !isWide ||
    keptCount(db(), input.suite) < (ports.window ? THREAD_FROM_TRACES : COMMANDS_THREAD_FROM_TRACES)
  )
    return db().snapshot((at) => kind.read(at, input))
  const key = JSON.stringify([jobs.nameOf(kind), input])
  return inTurn(jobs, key, () => runJob(kind, input)) as Promise<Output>
}
